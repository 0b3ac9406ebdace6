<!-- @component The open file. It is made anew for each path. -->
<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left'
  import Ellipsis from '@lucide/svelte/icons/ellipsis'
  import Maximize from '@lucide/svelte/icons/maximize-2'
  import Minimize from '@lucide/svelte/icons/minimize-2'
  import Search from '@lucide/svelte/icons/search'
  import { untrack } from 'svelte'
  import { dotted, size } from '../../format.ts'
  import { revealName } from '../../gateway.ts'
  import { keysOf } from '../../keys.ts'
  import { Loaded } from '../../loaded.svelte.ts'
  import Confirm from '../../ui/Confirm.svelte'
  import Failure from '../../ui/Failure.svelte'
  import Lazy from '../../ui/Lazy.svelte'
  import Notice from '../../ui/Notice.svelte'
  import { decode, formOf } from './codec.ts'
  import type { Explorer } from './explorer.svelte.ts'
  import { fileLink } from '../../workbench/link.ts'
  import { Opened } from './opened.svelte.ts'
  import { nameOf } from './paths.ts'
  import Preview, { kindOf } from './Preview.svelte'
  import Similar from './Similar.svelte'

  const PREVIEW_BYTES = 50e6
  const props: { explorer: Explorer; path: string; line: number; active: boolean } = $props()
  const { explorer, path } = untrack(() => ({ ...props }))
  const { files } = explorer
  const line = $derived(props.line)
  const file = new Opened(files, path)
  const [name, kind] = [nameOf(path), kindOf(path)]
  const head = new Loaded<string>()
  const { facts, saved, edit } = $derived(file)
  const isText = $derived(kind !== 'pdf' && file.text !== undefined && Boolean(facts || edit))
  const hasPreview = $derived(
    kind === 'markdown' ? isText : kind && facts && facts.bytes <= PREVIEW_BYTES,
  )
  let chosen = $state(untrack(() => (file.edit ? 'text' : 'preview')))
  const mode = $derived(
    !isText ? hasPreview && 'preview' : chosen === 'preview' && !hasPreview ? 'text' : chosen,
  )
  const original = $derived(
    mode === 'saved' ? (saved?.text ?? '') : mode === 'head' ? head.value : undefined,
  )
  let full = $state(false)
  let discarding = $state(false)
  let finds = $state(0)

  $effect(() => {
    void explorer.beat
    untrack(() => void file.refresh())
  })

  $effect(() => {
    void explorer.beat
    if (mode === 'head') void head.load(async () => decode(await files.committed(path))?.text ?? '')
  })

  $effect(() => {
    if (line) chosen = 'text'
  })

  $effect(() => {
    if (facts && props.active && (facts.isFolder || facts.path !== path))
      untrack(() => explorer.redirect(facts))
  })

  function onkeydown(event: KeyboardEvent): void {
    if (!props.active) return
    if (event.key === 'Escape') full = false
    if (keysOf(event) !== 'Mod+S') return
    event.preventDefault()
    void file.save()
  }
</script>

<svelte:window {onkeydown} />

<div class={['file', { full }]}>
  <header>
    {#if !full}
      <a class="button quiet icon" href={fileLink('')} aria-label="All files">
        <ArrowLeft size={18} />
      </a>
    {/if}
    <h2 title={path}>
      <span class="one-line folder">{revealName(path.slice(0, -name.length))}</span><span
        class="one-line"
      >
        {revealName(name)}
      </span>
    </h2>
    {#if isText}
      <button
        class={['button', { primary: edit }]}
        disabled={!edit || file.saving.busy || file.clashes}
        onclick={() => file.save()}
      >
        {edit ? 'Save' : 'Saved'}
      </button>
    {/if}
    <button
      class="button quiet icon"
      aria-label="Full screen"
      aria-pressed={full}
      onclick={() => (full = !full)}
    >
      {#if full}<Minimize size={18} />{:else}<Maximize size={18} />{/if}
    </button>
    <button
      class="button quiet icon"
      aria-label="File menu"
      onclick={() => (explorer.menu = { path, isFolder: false })}
    >
      <Ellipsis size={18} />
    </button>
  </header>

  <div class="stack notices">
    {#if file.clashes}
      <Notice
        level="warning"
        role="alert"
        text="This file has changed since you began to edit it. Your text is kept, and not saved."
      />
      <div class="cluster">
        <button class="button" onclick={() => (chosen = 'saved')}>Compare</button>
        <button class="button" onclick={() => file.save(true)}>Replace it with mine</button>
      </div>
    {:else if file.missing && edit}
      <Notice
        level="warning"
        role="alert"
        text="This file has been deleted or moved. Saving makes it again."
      />
    {:else}
      <Failure of={file} />
    {/if}
    {#if edit?.fleeting}
      <Notice
        level="warning"
        text="The browser has no room to keep this edit. Save it before you close the page."
      />
    {/if}
    <Failure of={file.saving} />
    {#if mode === 'head'}<Failure of={head} />{/if}
  </div>

  <div class="content">
    {#if mode === 'preview' && kind}<Preview {files} {file} {kind} />{/if}
    {#if isText}
      <div class="text" hidden={mode === 'preview'}>
        <Lazy load={() => import('./Text.svelte')} props={{ file, line, original, finds }} />
      </div>
    {:else if file.missing}
      <Similar chat={files.chat} like={name} />
    {:else if facts && !facts.isFolder && !mode}
      <div class="instead">
        <p>This file is {facts.version ? 'not text' : 'too large to open here'}.</p>
        <a class="button" href={files.url('file/bytes', { path })} download={name}> Download </a>
      </div>
    {/if}
  </div>

  {#if facts || isText}
    <footer>
      {#if isText}
        <select aria-label="View" bind:value={() => mode, (value) => (chosen = value || 'text')}>
          {#if hasPreview}<option value="preview">Preview</option>{/if}
          <option value="text">Text</option>
          <option value="saved">Diff: last save</option>
          <option value="head">Diff: HEAD</option>
        </select>
        {#if mode !== 'preview'}
          <button class="button quiet icon" aria-label="Find in this file" onclick={() => finds++}>
            <Search size={18} />
          </button>
        {/if}
      {/if}
      {#if edit}<button class="button quiet" onclick={() => (discarding = true)}>
          Discard…
        </button>{/if}
      <p class="note">
        {dotted(
          original !== undefined && original === file.text && 'No changes',
          edit && mode === 'preview' && kind !== 'markdown' && 'Shown as last saved',
          ...(isText && saved ? formOf(saved) : []),
          facts && size(facts.bytes),
        )}
      </p>
    </footer>
  {/if}
</div>

{#if discarding}
  <Confirm
    title="Discard your edits?"
    submit="Discard"
    danger
    act={async () => file.discard()}
    close={() => (discarding = false)}
  >
    <p>{revealName(name)} stays as it is on disk.</p>
  </Confirm>
{/if}

<style>
  .file {
    display: flex;
    flex-direction: column;
    min-width: 0;
    background: var(--page);
  }

  .full {
    position: fixed;
    z-index: 10;
    inset: 0;
    padding-top: env(safe-area-inset-top);
  }

  header,
  footer {
    display: flex;
    align-items: center;
    gap: 0.25rem;
    padding: 0.375rem;
  }

  header {
    border-bottom: 1px solid var(--line);
  }

  h2 {
    flex: 1;
    min-width: 0;
    padding-inline: 0.25rem;
    font: 550 var(--small) var(--mono);
  }

  h2 span {
    display: block;
  }

  .folder {
    color: var(--muted);
    font-weight: 400;
  }

  footer {
    flex-wrap: wrap;
    padding-bottom: max(0.375rem, env(safe-area-inset-bottom));
    border-top: 1px solid var(--line);
  }

  footer p {
    margin-left: auto;
    padding-inline: 0.375rem;
  }

  @media (pointer: fine) {
    footer select {
      font-size: 0.875rem;
    }
  }

  .notices:has(:global(p)) {
    padding: 0.5rem;
  }

  .content {
    flex: 1;
    min-height: 0;
    overflow: auto;
  }

  .text {
    height: 100%;
  }

  .instead {
    display: grid;
    place-items: center;
    gap: 0.75rem;
    padding: 3rem 1rem;
  }
</style>
