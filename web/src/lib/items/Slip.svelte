<!-- @component The frame of what Postern reports about the files. -->
<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte'
  import type { Snippet } from 'svelte'

  interface Props {
    Icon: LucideIcon
    title: string
    /** What ends the title's line. */
    beside?: Snippet
    children: Snippet
  }

  const { Icon, title, beside, children }: Props = $props()
</script>

<div class="stack slip" role="group" aria-label={title}>
  <div class="head">
    <Icon size={18} />
    <h2>{title}</h2>
    {@render beside?.()}
  </div>
  {@render children()}
</div>

<style>
  .slip {
    --gap: 0.5rem;
    padding: 0.8rem 0.9rem;
    border: 1px solid var(--line);
    border-radius: 0.8rem;
    background: var(--raised);
    font-size: 0.9375rem;
  }

  .head {
    display: flex;
    align-items: center;
    gap: 0.5rem;
    color: var(--muted);
  }

  h2 {
    flex: 1;
    color: var(--ink);
    font-size: inherit;
    font-weight: 600;
  }
</style>
