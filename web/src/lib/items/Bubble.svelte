<!-- @component A person's message, with what can be done to it. -->
<script lang="ts">
  import type { Snippet } from 'svelte'

  interface Props {
    text: string
    /** Whether the agent has not read it. */
    pending?: boolean
    command?: boolean
    caption?: string
    actions?: Snippet
    children?: Snippet
  }

  const { text, pending, command, caption, actions, children }: Props = $props()
</script>

<div class="message">
  <p class={['verbatim bubble', { pending, command }]} dir="auto">{text}</p>
  {@render children?.()}
  <div class="actions">
    {#if caption}<p class="note">{caption}</p>{/if}
    {@render actions?.()}
  </div>
</div>

<style>
  .message {
    display: grid;
    justify-items: end;
    gap: 0.15rem;
    margin: 0.25rem 0 0 12%;
  }

  .bubble {
    padding: 0.5rem 0.9rem;
    border: 1px solid transparent;
    border-radius: 1rem 1rem 0.3rem;
    background: var(--accent-soft);
    text-align: start;
  }

  .command {
    font: 0.875rem/1.5 var(--mono);
  }

  .pending {
    border: 1px dashed var(--muted);
    background: none;
    color: var(--muted);
  }

  .actions {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: end;
  }

  .note {
    padding-inline: 0.5rem;
    font-size: 0.75rem;
    font-style: italic;
  }
</style>
