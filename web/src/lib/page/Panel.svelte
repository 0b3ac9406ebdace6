<!-- @component One part of a page, under a heading. -->
<script lang="ts">
  import type { Snippet } from 'svelte'

  const { title, about, children }: { title: string; about?: string; children: Snippet } = $props()
</script>

<section class="stack" aria-label={title}>
  <div>
    <h2>{title}</h2>
    {#if about}<p class="note">{about}</p>{/if}
  </div>
  {@render children()}
</section>

<style>
  section {
    --gap: 0.75rem;
    align-content: start;
    padding: 1rem;
    border: 1px solid var(--line);
    border-radius: 14px;
    background: var(--raised);
  }

  h2 {
    font-size: 1.0625rem;
    font-weight: 600;
  }
</style>
