<!-- @component What can be done to a chat as a whole. -->
<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis'
  import { Action } from '../action.svelte.ts'
  import { api, chatPath } from '../api.ts'
  import type { ChatSummary, Listing } from '../gateway.ts'
  import { offer, type Deed } from '../shell/deeds.svelte.ts'
  import Failure from '../ui/Failure.svelte'
  import Popover from '../ui/Popover.svelte'
  import Delete from './Delete.svelte'
  import Rename from './Rename.svelte'

  let { chat, finding = $bindable() }: { chat: ChatSummary; finding: boolean } = $props()
  const id = $props.id()
  const changing = new Action()
  let open = $state(false)
  let dialog = $state<'rename' | 'delete'>()
  let menu: HTMLElement

  const deeds: Deed[] = $derived([
    // A second press is left to the browser's own search.
    {
      label: 'Find in this chat',
      keys: finding ? undefined : 'Mod+F',
      run: () => (finding = true),
    },
    { label: 'Rename…', run: () => (dialog = 'rename') },
    {
      label: chat.pinned ? 'Unpin' : 'Pin to the top',
      run: () => change({ pinned: !chat.pinned }),
    },
    {
      label: chat.archived ? 'Unarchive' : 'Archive',
      run: () => change({ archived: !chat.archived }),
    },
    { label: 'Export as Markdown', run: () => download('markdown', 'md') },
    { label: 'Export as JSON', run: () => download('json', 'json') },
    { label: 'Delete…', run: () => (dialog = 'delete') },
  ])
  offer(() => deeds)

  async function change(listing: Listing): Promise<void> {
    await changing.run(() => api.change(chat.id, listing))
    // The menu is where its failure shows.
    if (changing.error) menu.click()
  }

  function download(format: string, ending: string): void {
    const href = `${chatPath(chat.id)}/export?format=${format}`
    Object.assign(document.createElement('a'), {
      href,
      download: `postern-${chat.id}.${ending}`,
    }).click()
  }

  function choose({ run }: Deed): void {
    open = false
    run()
  }
</script>

<button class="button quiet icon" popovertarget={id} aria-label="Chat menu" bind:this={menu}>
  <Ellipsis size={20} />
</button>
<Popover {id} label="Chat menu" width={240} bind:open>
  {#each deeds as deed (deed.label)}
    <button class="option" onclick={() => choose(deed)}>{deed.label}</button>
  {/each}
  <Failure of={changing} />
</Popover>
{#if dialog === 'rename'}
  <Rename {chat} close={() => (dialog = undefined)} />
{:else if dialog}
  <Delete {chat} close={() => (dialog = undefined)} />
{/if}

<style>
  .option:last-of-type {
    color: var(--danger);
  }
</style>
