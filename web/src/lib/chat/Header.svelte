<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left'
  import PanelRight from '@lucide/svelte/icons/panel-right'
  import { dotted, titleOf } from '../format.ts'
  import { offer } from '../shell/deeds.svelte.ts'
  import { getOverview } from '../shell/overview.svelte.ts'
  import { currentPanel, openPanel, panelPath } from '../workbench/place.ts'
  import ChatMenu from './ChatMenu.svelte'
  import { getFeed } from './context.ts'
  import Meters from './Meters.svelte'
  import TrustPicker from './TrustPicker.svelte'

  let { finding = $bindable() }: { finding: boolean } = $props()
  const [feed, overview] = [getFeed(), getOverview()]
  const panels = $derived(overview.status?.panels ?? [])
  const { chat } = $derived(feed)
  const title = $derived(chat ? titleOf(chat) : 'Chat')

  offer(() =>
    panels.map(({ name, label }) => ({ label: `Open ${label}`, run: () => openPanel(name) })),
  )
</script>

<svelte:head>
  <title>{dotted(feed.openCards.size > 0 && 'Needs you', title, 'Postern')}</title>
</svelte:head>

<header>
  <a class="button quiet icon narrow-only" href="/" aria-label="All chats">
    <ChevronLeft size={22} />
  </a>
  <div>
    <h1 class="one-line">{title}</h1>
    <Meters />
  </div>
  {#if chat}
    <TrustPicker trust={chat.trust} />
    {#if panels[0] && !currentPanel()}
      <a
        class="button quiet icon"
        href={panelPath(panels[0].name)}
        aria-label="Workbench"
        title="Workbench"
      >
        <PanelRight size={18} />
      </a>
    {/if}
    <ChatMenu {chat} bind:finding />
  {/if}
</header>

<style>
  header {
    display: flex;
    align-items: center;
    min-height: 3.75rem;
    padding: 0 0.25rem;
    border-bottom: 1px solid var(--line);
  }

  div {
    flex: 1;
    min-width: 0;
    line-height: 1.35;
  }

  h1 {
    font-size: 1rem;
    font-weight: 600;
  }

  @media (width >= 56rem) {
    header {
      padding: 0 0.75rem 0 1.5rem;
    }
  }
</style>
