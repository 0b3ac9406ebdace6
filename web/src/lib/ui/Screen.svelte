<!-- @component A page that has one thing to say. -->
<script lang="ts">
  import type { Snippet } from 'svelte'

  const { title, children }: { title: string; children?: Snippet } = $props()
</script>

<svelte:head><title>{title} · Postern</title></svelte:head>

<section>
  <img src="/icon.svg" alt="" width="48" height="48" />
  <h1>{title}</h1>
  {@render children?.()}
</section>

<style>
  section {
    display: grid;
    align-content: center;
    justify-items: center;
    gap: 1rem;
    width: 100%;
    max-width: 27rem;
    height: 100%;
    margin: auto;
    padding: 1.5rem 1.5rem 4rem;
    color: var(--muted);
    text-align: center;
  }

  h1 {
    color: var(--ink);
    font: 600 1.625rem/1.2 var(--serif);
    text-wrap: balance;
  }
</style>
