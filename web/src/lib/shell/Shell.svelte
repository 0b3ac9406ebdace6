<!-- @component The list beside a page. A phone shows one of the two. -->
<script lang="ts">
  import { onMount, type Snippet } from 'svelte'
  import { MediaQuery } from 'svelte/reactivity'
  import { page } from '$app/state'
  import { setUnsent, Unsent } from '../chat/unsent.svelte.ts'
  import { reader } from '../markdown/reader.svelte.ts'
  import Lazy from '../ui/Lazy.svelte'
  import { currentPanel } from '../workbench/place.ts'
  import { offer, runShortcut } from './deeds.svelte.ts'
  import { Overview, setOverview } from './overview.svelte.ts'
  import Sidebar from './Sidebar.svelte'

  const [PREPARE_MS, SETTLE_MS] = [200, 1000]
  const { children }: { children: Snippet } = $props()
  const overview = setOverview(new Overview())
  const unsent = setUnsent(new Unsent())
  const wide = new MediaQuery('width >= 56rem')
  const home = $derived(page.url.pathname === '/')
  const isAlone = $derived(home && !wide.current)
  const isPicking = $derived(home && Boolean(overview.chats?.length))
  let searching = $state(false)
  /** A phone that opens a chat draws the hidden list only later. The palette needs its actions. */
  let settled = $state(false)

  onMount(() => overview.stream.start())
  onMount(() => unsent.start())
  onMount(() => void setTimeout(() => (settled = true), SETTLE_MS))
  // While a chat is being picked.
  $effect(() => {
    if (!isPicking) return
    const timer = setTimeout(() => void reader.prepare(), PREPARE_MS)
    return () => clearTimeout(timer)
  })
  offer(() =>
    searching ? [] : [{ label: 'Search', keys: 'Mod+K', run: () => (searching = true) }],
  )

  const palette = (): Promise<typeof import('../palette/Palette.svelte')> =>
    import('../palette/Palette.svelte')

  function onkeydown(event: KeyboardEvent): void {
    // Fetched while its shortcut is still being pressed, so that it misses no letter.
    if (event.key === 'Control' || event.key === 'Meta') palette().catch(() => undefined)
    // A browser's autofill sends this event with no key.
    if (event.key) runShortcut(event)
  }
</script>

<svelte:window {onkeydown} />

{#if searching}
  <Lazy load={palette} props={{ close: () => (searching = false) }} />
{/if}
<div class={['shell', { home, benched: currentPanel() }]}>
  <div class="side" role={isAlone ? 'main' : 'complementary'}>
    {#if isAlone}<h1 class="unseen">Your chats</h1>{/if}
    {#if home || wide.current || settled}<Sidebar search={() => (searching = true)} />{/if}
  </div>
  <main>{@render children()}</main>
</div>

<style>
  .shell {
    display: grid;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    height: 100%;
  }

  @media (width < 56rem) {
    .home main,
    .shell:not(.home) .side {
      display: none;
    }
  }

  @media (width >= 56rem) {
    .shell {
      grid-template-columns: 20rem minmax(0, 1fr);
    }

    .side {
      border-right: 1px solid var(--line);
      background: var(--sunken);
    }
  }

  /* The chat and the workbench need the list's room. */
  @media (56rem <= width < 100rem) {
    .benched {
      grid-template-columns: minmax(0, 1fr);
    }

    .benched .side {
      display: none;
    }
  }
</style>
