<!-- @component The pages that are about every chat. -->
<script lang="ts">
  import ChartColumn from '@lucide/svelte/icons/chart-column'
  import Ellipsis from '@lucide/svelte/icons/ellipsis'
  import Inbox from '@lucide/svelte/icons/inbox'
  import Scale from '@lucide/svelte/icons/scale'
  import Smartphone from '@lucide/svelte/icons/smartphone'
  import { goto } from '$app/navigation'
  import { page } from '$app/state'
  import { offer } from './deeds.svelte.ts'
  import { getOverview } from './overview.svelte.ts'

  /** Those that are set up once and seldom visited, which leave the room to the chats. */
  const MORE = [
    { path: '/kiro', label: 'Kiro' },
    { path: '/tools', label: 'Tools' },
    { path: '/schedules', label: 'Schedules' },
    { path: '/forges', label: 'Forges' },
    { path: '/worker', label: 'Worker' },
  ]

  const overview = getOverview()
  let showsMore = $state(MORE.some(({ path }) => path === page.url.pathname))
  const pages = $derived([
    { path: '/needs-you', label: 'Needs you', Icon: Inbox, count: overview.cards.value?.length },
    { path: '/policy', label: 'Policy', Icon: Scale },
    { path: '/usage', label: 'Usage', Icon: ChartColumn },
    { path: '/devices', label: 'Devices', Icon: Smartphone },
  ])

  offer(() =>
    [...pages, ...MORE, { path: '/setup', label: 'Set-up' }].map(({ path, label }) => ({
      label: `Go to ${label}`,
      run: () => goto(path),
    })),
  )
</script>

<nav aria-label="Pages">
  {#each pages as { path, label, Icon, count } (path)}
    <a href={path} aria-current={page.url.pathname === path ? 'page' : undefined}>
      <Icon size={17} />{label}
      {#if count}<span>{count}</span>{/if}
    </a>
  {/each}
  <button aria-expanded={showsMore} onclick={() => (showsMore = !showsMore)}>
    <Ellipsis size={17} />{showsMore ? 'Less' : 'More'}
  </button>
  {#each showsMore ? MORE : [] as { path, label } (path)}
    <a class="more" href={path} aria-current={page.url.pathname === path ? 'page' : undefined}>
      {label}
    </a>
  {/each}
</nav>

<style>
  nav {
    margin-bottom: 0.25rem;
    padding: 0 0.5rem 0.5rem;
    border-bottom: 1px solid var(--line);
  }

  a,
  button {
    display: flex;
    align-items: center;
    gap: 0.65rem;
    min-height: var(--target);
    padding: 0 0.75rem;
    border-radius: var(--radius);
    color: inherit;
    font-size: 0.9375rem;
    text-decoration: none;
  }

  button {
    width: 100%;
    border: 0;
    background: none;
    cursor: pointer;
  }

  .more {
    padding-left: calc(1.4rem + 17px);
  }

  nav :global(svg) {
    color: var(--muted);
  }

  a:hover,
  button:hover,
  a[aria-current] {
    background: var(--hover);
  }

  span {
    margin-left: auto;
    padding: 0 0.5rem;
    border-radius: 1rem;
    background: var(--attention);
    color: var(--page);
    font-size: var(--small);
    font-weight: 600;
  }
</style>
