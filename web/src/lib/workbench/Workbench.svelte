<!-- @component The panels beside a chat. On a phone they take its place. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x'
  import type { Component } from 'svelte'
  import { SvelteMap } from 'svelte/reactivity'
  import { page } from '$app/state'
  import { getFeed } from '../chat/context.ts'
  import { getOverview } from '../shell/overview.svelte.ts'
  import Lazy from '../ui/Lazy.svelte'
  import { currentPanel, panelPath, type PanelProps } from './place.ts'
  import { reveal } from './reveal.ts'

  const CODE = import.meta.glob<{ default: Component<PanelProps> }>('../panels/*/Panel.svelte')
  const [feed, overview] = [getFeed(), getOverview()]
  const panels = $derived(
    (overview.status?.panels ?? []).flatMap((panel) => {
      const load = CODE[`../panels/${panel.name}/Panel.svelte`]
      return load ? { ...panel, load } : []
    }),
  )
  /** Where each panel that has been opened last was, so that its tab leads back there. */
  const places = new SvelteMap<string, string>()

  $effect(() => {
    const name = currentPanel()
    if (name) places.set(name, page.url.pathname + page.url.search)
  })
</script>

<section aria-label="Workbench" hidden={!currentPanel()}>
  <header>
    <h1 class="unseen narrow-only">Workbench</h1>
    <nav aria-label="Panels" data-sveltekit-reset="false">
      {#each panels as { name, label } (name)}
        <a
          href={places.get(name) ?? panelPath(name)}
          aria-current={name === currentPanel() ? 'page' : undefined}
          {@attach name === currentPanel() && reveal}
        >
          {label}
        </a>
      {/each}
    </nav>
    <a class="button quiet icon" href={panelPath()} aria-label="Close the workbench">
      <X size={20} />
    </a>
    {#if feed.openCards.size}
      <a class="needs-you narrow-only" href={panelPath()}>The chat needs you</a>
    {/if}
  </header>
  {#each panels.filter(({ name }) => places.has(name)) as { name, load } (name)}
    {const active = $derived(name === currentPanel())}
    <div hidden={!active}><Lazy {load} props={{ chat: feed.id, active }} /></div>
  {/each}
</section>

<style>
  section:not([hidden]) {
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    height: 100%;
  }

  header {
    display: grid;
    grid-template: calc(3.75rem - 1px) / minmax(0, 1fr) auto 0.25rem;
    align-items: center;
    border-bottom: 1px solid var(--line);
  }

  nav {
    display: flex;
    align-self: stretch;
    margin-left: 0.5rem;
    overflow-x: auto;
  }

  nav a {
    display: flex;
    flex: none;
    align-items: center;
    padding-inline: 0.55rem;
    border-block: 2px solid transparent;
    color: var(--muted);
    font-size: 0.875rem;
    font-weight: 550;
    text-decoration: none;
    outline-offset: -4px;
  }

  nav a[aria-current] {
    border-bottom-color: var(--accent);
    color: var(--ink);
  }

  .needs-you {
    grid-column: 1 / -1;
    padding: 0.6rem 1rem;
    background: var(--attention-soft);
    color: var(--attention);
    font-size: 0.875rem;
    font-weight: 600;
    text-align: center;
  }
</style>
