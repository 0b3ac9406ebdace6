<!-- @component The list beside a page. A phone shows one of the two. -->
<script lang="ts">
  import { onMount, type Snippet } from 'svelte'
  import { page } from '$app/state'
  import { Overview, setOverview } from './overview.svelte.ts'
  import Sidebar from './Sidebar.svelte'

  const { children }: { children: Snippet } = $props()
  const overview = setOverview(new Overview())
  onMount(() => overview.stream.start())
</script>

<div class={['shell', { home: page.url.pathname === '/' }]}>
  <aside><Sidebar /></aside>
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
    .shell:not(.home) aside {
      display: none;
    }
  }

  @media (width >= 56rem) {
    .shell {
      grid-template-columns: 19rem minmax(0, 1fr);
    }

    aside {
      border-right: 1px solid var(--line);
      background: var(--sunken);
    }
  }
</style>
