<!-- @component Links to the views of one page. The address holds the choice, so a reload keeps it. -->
<script lang="ts">
  interface Props {
    label: string
    /** The name in the query. */
    name: string
    /** What comes before it there. */
    within?: string
    tabs: Record<string, string>
    current: string
  }

  const { label, name, within = '', tabs, current }: Props = $props()
</script>

<nav aria-label={label} data-sveltekit-reset="false" data-sveltekit-replacestate>
  {#each Object.entries(tabs) as [value, text] (value)}
    <a href="?{within}{name}={value}" aria-current={value === current}>{text}</a>
  {/each}
</nav>

<style>
  nav {
    display: flex;
    padding: 3px;
    border-radius: calc(var(--radius) + 2px);
    background: var(--hover);
  }

  a {
    display: grid;
    flex: 1;
    place-content: center;
    min-height: calc(var(--target) - 6px);
    padding: 0 0.75rem;
    border-radius: var(--radius);
    color: var(--muted);
    font-size: 0.875rem;
    font-weight: 550;
    text-decoration: none;
    white-space: nowrap;
  }

  [aria-current='true'] {
    background: var(--page);
    color: var(--ink);
  }
</style>
