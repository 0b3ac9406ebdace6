<!-- @component One thing in a list: its name and buttons, and below them the rest. -->
<script lang="ts">
  import type { Snippet } from 'svelte'
  import Notice from '../../ui/Notice.svelte'

  interface Props {
    name: string
    note?: string
    problem?: string
    buttons?: Snippet
    children?: Snippet
  }

  const { name, note, problem, buttons, children }: Props = $props()
</script>

<div class="row stack" role="group" aria-label={name}>
  <div class="head">
    <div>
      <h3 class="verbatim">{name}</h3>
      {#if note}<p class="note verbatim">{note}</p>{/if}
    </div>
    <div class="cluster">{@render buttons?.()}</div>
  </div>
  {#if problem}<Notice level="warning" text={problem} />{/if}
  {@render children?.()}
</div>

<style>
  .row {
    --gap: 0.375rem;
    padding-top: 0.75rem;
    border-top: 1px solid var(--line);
  }

  .head {
    display: grid;
    grid-template-columns: minmax(0, 1fr) max-content;
    align-items: center;
    gap: 0.5rem;
  }

  h3 {
    font-size: 0.9375rem;
    font-weight: 550;
  }
</style>
