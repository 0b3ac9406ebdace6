<!-- @component The files that are in conflict, staged, or changed and not staged. -->
<script lang="ts">
  import Minus from '@lucide/svelte/icons/minus'
  import Plus from '@lucide/svelte/icons/plus'
  import Undo from '@lucide/svelte/icons/undo-2'
  import FileBox from '../../changes/FileBox.svelte'
  import { counted } from '../../format.ts'
  import Confirm from '../../ui/Confirm.svelte'
  import FirstFew from '../../ui/FirstFew.svelte'
  import Revealed from '../../ui/Revealed.svelte'
  import FileDiff from './FileDiff.svelte'
  import type { Git, Listed, Listing } from './git.svelte.ts'
  import Resolver from './Resolver.svelte'

  interface Props {
    git: Git
    locked: boolean
    side: 'conflicts' | 'staged' | 'unstaged'
    listing: Listing
  }

  const TITLES = { conflicts: 'Conflicts', staged: 'Staged', unstaged: 'Not staged' }
  const { git, locked, side, listing }: Props = $props()
  const [verb, label, Icon] = $derived(
    side === 'staged' ? ['unstage', 'Unstage', Minus] : ['stage', 'Stage', Plus],
  )
  let discarding = $state<Listed>()
</script>

{#if listing.count}
  <section class="stack" aria-label={TITLES[side]}>
    <header>
      <h2>{TITLES[side]} <span class="note">{listing.count.toLocaleString()}</span></h2>
      {#if side !== 'conflicts'}
        <button class="button quiet" disabled={locked} onclick={() => git.act(verb)}>
          {label} all
        </button>
      {/if}
    </header>
    <FirstFew entries={listing.files} few={50} noun="file">
      {#snippet children(files)}
        {#each files as file, position (file.id)}
          <FileBox path={file.path} change={file.change} open={side === 'conflicts' && !position}>
            {#snippet summary()}
              <span>
                <span class="mono"><Revealed text={file.path} /></span>
                {#if file.change === 'new' || file.change === 'deleted'}<span class="note">
                    {file.change}
                  </span>{/if}
              </span>
            {/snippet}
            {#snippet actions()}
              {#if side === 'unstaged'}
                <button
                  class="button quiet icon"
                  aria-label="Discard"
                  title="Discard"
                  disabled={locked}
                  onclick={() => (discarding = file)}
                >
                  <Undo size={18} />
                </button>
              {/if}
              {#if side !== 'conflicts'}
                <button
                  class="button quiet icon"
                  aria-label={label}
                  title={label}
                  disabled={locked}
                  onclick={() => git.act(verb, { file: file.id })}
                >
                  <Icon size={18} />
                </button>
              {/if}
            {/snippet}
            {#if side === 'conflicts'}
              <Resolver {git} {locked} file={file.id} />
            {:else}
              <FileDiff {git} {side} file={file.id} />
            {/if}
          </FileBox>
        {/each}
      {/snippet}
    </FirstFew>
    {#if listing.count > listing.files.length}
      <p class="note">
        {counted(listing.count - listing.files.length, 'more file')} cannot be listed.
      </p>
    {/if}
  </section>
{/if}

{#if discarding}
  {const { id, path, change } = $derived(discarding)}
  <Confirm
    title={change === 'new' ? 'Delete this file?' : 'Discard this change?'}
    submit={change === 'new' ? 'Delete' : 'Discard'}
    danger
    act={() => git.post('discard', { file: id })}
    close={() => (discarding = undefined)}
  >
    <p class="mono"><Revealed text={path} /></p>
    <p>
      {change === 'new'
        ? 'Git has no copy of it.'
        : 'It goes back to how it was last staged or committed.'}
      This cannot be undone.
    </p>
  </Confirm>
{/if}

<style>
  section {
    --gap: 0.375rem;
  }

  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
  }

  h2 {
    font-size: 0.9375rem;
  }
</style>
