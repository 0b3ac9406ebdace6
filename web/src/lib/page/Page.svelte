<!-- @component The frame of a page that is not a chat. -->
<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left'
  import type { Snippet } from 'svelte'

  const { title, beside, children }: { title: string; beside?: Snippet; children: Snippet } =
    $props()
</script>

<svelte:head><title>{title} · Postern</title></svelte:head>

<div class="scroller">
  <div class="stack column">
    <header>
      <a class="button quiet icon narrow-only" href="/" aria-label="All chats">
        <ChevronLeft size={22} />
      </a>
      <h1>{title}</h1>
      {@render beside?.()}
    </header>
    {@render children()}
  </div>
</div>

<style>
  .scroller {
    position: relative;
    height: 100%;
    overflow-y: auto;
    scrollbar-gutter: stable;
  }

  .column {
    --gap: 0.875rem;
    max-width: var(--column);
    margin: auto;
    padding: 0.5rem 1rem 3rem;
  }

  header {
    display: flex;
    align-items: center;
    min-height: 3rem;
  }

  header a {
    margin-left: -0.75rem;
  }

  h1 {
    flex: 1;
    font: 600 1.625rem/1.2 var(--serif);
  }

  @media (width >= 56rem) {
    .column {
      padding-top: 2rem;
    }
  }
</style>
