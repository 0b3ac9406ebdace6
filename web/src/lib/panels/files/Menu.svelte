<!-- @component What can be done to a file or a folder. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import { revealName } from '../../gateway.ts'
  import Confirm from '../../ui/Confirm.svelte'
  import Dialog from '../../ui/Dialog.svelte'
  import type { Entry, Explorer } from './explorer.svelte.ts'
  import { nameOf } from './paths.ts'

  const props: { explorer: Explorer; entry: Entry } = $props()
  const { explorer, entry } = untrack(() => ({ ...props }))
  const { path, isFolder, isTop } = entry
  const title = revealName(nameOf(path)) || 'Workspace'
  let deed = $state<'file' | 'folder' | 'rename' | 'delete'>()
  let typed = $state('')
  let picker = $state<HTMLInputElement>()

  function close(): void {
    explorer.menu = undefined
  }

  function upload(): void {
    void explorer.upload(path, [...(picker?.files ?? [])])
    close()
  }

  function rename(): void {
    typed = path
    deed = 'rename'
  }
</script>

{#snippet field(label: string)}
  <input
    aria-label={label}
    placeholder={label}
    required
    autocapitalize="off"
    spellcheck="false"
    bind:value={typed}
  />
{/snippet}

{#if deed === 'delete'}
  <Confirm title="Delete {title}?" submit="Delete" danger act={() => explorer.remove(path)} {close}>
    <p>
      {isFolder ? 'The folder goes, with all that it holds.' : 'The file goes.'}
      {explorer.editedIn(path).length ? 'So do your unsaved edits.' : ''}
      This cannot be undone.
    </p>
  </Confirm>
{:else if deed === 'rename'}
  <Confirm
    title="Rename or move {title}"
    submit="Rename"
    act={() => explorer.move(path, typed)}
    {close}
  >
    {@render field('Path')}
  </Confirm>
{:else if deed}
  <Confirm
    title="New {deed}"
    submit="Create"
    act={() => explorer.create(path, typed, deed === 'folder')}
    {close}
  >
    {@render field('Name')}
  </Confirm>
{:else}
  <Dialog label={title} light onclose={close}>
    <div class="menu">
      <p class="note">{title}</p>
      {#if isFolder}
        <button class="option" onclick={() => (deed = 'file')}>New file…</button>
        <button class="option" onclick={() => (deed = 'folder')}>New folder…</button>
        <button class="option" disabled={explorer.uploading.busy} onclick={() => picker?.click()}>
          Upload…
        </button>
        <input type="file" multiple hidden bind:this={picker} onchange={upload} />
      {:else}
        <a
          class="option"
          href={explorer.files.url('file/bytes', { path })}
          download={nameOf(path)}
          onclick={close}
        >
          Download
        </a>
      {/if}
      {#if !isTop}
        <button class="option" onclick={rename}>Rename…</button>
        <button class="option" onclick={() => (deed = 'delete')}>Delete…</button>
      {/if}
    </div>
  </Dialog>
{/if}

<style>
  .menu,
  .note {
    padding: 0.375rem 0.625rem;
  }
</style>
