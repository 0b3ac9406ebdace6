<!-- @component The chat's changes, to comment on line by line. -->
<script lang="ts">
  import Columns from '@lucide/svelte/icons/columns-2'
  import { untrack } from 'svelte'
  import { MediaQuery } from 'svelte/reactivity'
  import { page } from '$app/state'
  import FileBox from '../../changes/FileBox.svelte'
  import { followChanges } from '../../changes/follow.svelte.ts'
  import Frame from '../../changes/Frame.svelte'
  import WhenNear from '../../changes/WhenNear.svelte'
  import { getUnsent } from '../../chat/unsent.svelte.ts'
  import { counted } from '../../format.ts'
  import Change from '../../items/Change.svelte'
  import { keep, kept } from '../../kept.ts'
  import { Loaded } from '../../loaded.svelte.ts'
  import Await from '../../page/Await.svelte'
  import Notice from '../../ui/Notice.svelte'
  import { openPanel, type PanelProps } from '../../workbench/place.ts'
  import { readChanges, type Changes } from './api.ts'
  import Comment from './Comment.svelte'
  import { Comments, keyOf, placeOf } from './comments.svelte.ts'
  import FileDiff from './FileDiff.svelte'

  const [PAGE_FILES, FOLDED_LINES, LAYOUT] = [100, 1000, 'review-layout']
  const { chat, active }: PanelProps = $props()
  const unsent = getUnsent()
  const comments = new Comments(untrack(() => chat))
  const narrow = new MediaQuery('(width < 56rem)')
  let changes = $state.raw(new Loaded<Changes>())
  let turns = $state.raw<Changes['turns']>([])
  let turn = $state('')
  let split = $state(kept<{ split: boolean }>(LAYOUT)[0]?.[1].split ?? false)
  let listed = $state(PAGE_FILES)
  let listing = $state(false)

  followChanges(() => active && page.url.search, read)

  async function read(): Promise<void> {
    const wanted = page.url.searchParams.get('turn') ?? ''
    if (wanted !== turn) [turn, changes, listed] = [wanted, new Loaded(), PAGE_FILES]
    await changes.load(() => readChanges(chat, turn))
    turns = changes.value?.turns ?? turns
  }

  function toggleLayout(): void {
    split = !split
    keep(LAYOUT, { split })
  }

  function send(): void {
    unsent.add({ chat, text: comments.asPrompt(), files: [], later: true })
    comments.clear()
    listing = false
    if (narrow.current) void openPanel()
  }
</script>

<svelte:window onstorage={({ key }) => key?.includes('comment:') && comments.read()} />

<Frame refresh={read}>
  {#snippet bar()}
    <select
      aria-label="Changes of"
      value={turn}
      onchange={({ currentTarget: { value } }) => openPanel('review', value ? { turn: value } : {})}
    >
      <option value="">The whole chat</option>
      {#if turn && !turns.some(({ number }) => String(number) === turn)}
        <option value={turn}>Turn {turn}</option>
      {/if}
      {#each turns as { number, title } (number)}
        <option value={String(number)}>{number}. {title}</option>
      {/each}
    </select>
    <button
      class="button quiet icon layout"
      aria-label="Side by side"
      title="Side by side"
      aria-pressed={split}
      onclick={toggleLayout}
    >
      <Columns size={18} />
    </button>
  {/snippet}

  <Await loaded={changes} retry={read}>
    {#snippet children({ files, fileCount })}
      <p class="note">
        {fileCount
          ? `${counted(fileCount, 'file')} changed. Press a line to comment on it.`
          : 'No file has been changed.'}
      </p>
      {#each files.slice(0, listed) as file (`${file.before} ${file.after} ${file.path}`)}
        {const lines = $derived(file.added + file.removed)}
        <FileBox path={file.path} change={file.change} open={lines <= FOLDED_LINES}>
          {#snippet summary()}<Change {file} plain />{/snippet}
          <WhenNear lines={Math.min(lines, FOLDED_LINES) + 2}>
            <FileDiff {chat} {turn} {file} {split} {comments} />
          </WhenNear>
        </FileBox>
      {/each}
      {#if files.length > listed}
        <button class="button" onclick={() => (listed += PAGE_FILES)}>Show more files</button>
      {:else if fileCount > files.length}
        <Notice
          level="info"
          text="{counted(fileCount - files.length, 'more file')} cannot be listed."
        />
      {/if}
    {/snippet}
  </Await>

  {#snippet foot()}
    {#if comments.written.length || listing}
      <div class="stack foot">
        {#if listing}
          <ul class="stack" aria-label="Comments">
            {#each comments.all as comment (keyOf(comment))}
              <li>
                <p class="note">{placeOf(comment)}</p>
                <p class="mono one-line">{comment.quote}</p>
                <Comment {comment} {comments} />
              </li>
            {/each}
          </ul>
        {/if}
        <div class="cluster">
          <button class="button quiet" aria-expanded={listing} onclick={() => (listing = !listing)}>
            {counted(comments.written.length, 'comment')}
          </button>
          <button class="button primary" disabled={!comments.written.length} onclick={send}>
            Send to the agent
          </button>
        </div>
      </div>
    {/if}
  {/snippet}
</Frame>

<style>
  select {
    flex: 1;
    text-overflow: ellipsis;
  }

  .layout[aria-pressed='true'] {
    background: var(--accent-soft);
    color: var(--accent);
  }

  .foot {
    padding: 0.5rem 0.75rem max(0.5rem, env(safe-area-inset-bottom));
    border-top: 1px solid var(--line);
  }

  ul {
    max-height: 45dvh;
    padding: 0;
    overflow-y: auto;
    list-style: none;
  }

  .cluster {
    justify-content: space-between;
  }
</style>
