<script lang="ts">
  import Search from '@lucide/svelte/icons/search'
  import { shownKeys } from '../keys.ts'
  import Notice from '../ui/Notice.svelte'
  import ChatList from './ChatList.svelte'
  import Footer from './Footer.svelte'
  import NewChat from './NewChat.svelte'
  import { getOverview } from './overview.svelte.ts'
  import Pages from './Pages.svelte'
  import Problems from './Problems.svelte'

  const { search }: { search: () => void } = $props()
  const overview = getOverview()
  const { stream } = overview
</script>

<div class="sidebar">
  <div class="top">
    <a href="/"><img src="/icon.svg" alt="" width="26" height="26" />Postern</a>
    <div class="cluster">
      <button
        class="button quiet icon"
        aria-label="Search"
        title="Search ({shownKeys('Mod+K')})"
        onclick={search}
      >
        <Search size={18} />
      </button>
      <NewChat label="New chat" keys="Mod+Shift+O" />
    </div>
  </div>
  <Pages />
  <ChatList />
  <div class="stack problems">
    {#if stream.problem}
      <Notice level="warning" role="status" text="{stream.problem} Trying again…" />
    {/if}
    <Problems />
    {#if overview.status?.confinement === 'none'}
      <Notice
        level="warning"
        text="Chats are not confined: the agent can reach all that Postern can."
      />
    {/if}
  </div>
  <Footer />
</div>

<style>
  .sidebar {
    display: grid;
    grid-template: auto auto minmax(0, 1fr) auto auto / minmax(0, 1fr);
    height: 100%;
  }

  .top {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
    padding: 0.75rem 0.75rem 0.75rem 1.25rem;
  }

  .top .cluster {
    gap: 0.125rem;
  }

  a {
    display: flex;
    align-items: center;
    gap: 0.55rem;
    color: inherit;
    font: 600 1.3rem var(--serif);
    text-decoration: none;
  }

  .problems:has(:global(p)) {
    max-height: 35dvh;
    padding: 0.75rem;
    overflow-y: auto;
  }
</style>
