<script lang="ts">
  import ArrowUp from '@lucide/svelte/icons/arrow-up'
  import Square from '@lucide/svelte/icons/square'
  import { MediaQuery } from 'svelte/reactivity'
  import { afterNavigate } from '$app/navigation'
  import { Action } from '../action.svelte.ts'
  import { api } from '../api.ts'
  import Failure from '../ui/Failure.svelte'
  import type { Draft } from './draft.svelte.ts'

  interface Props {
    id: string
    draft: Draft
    /** Whether there is anything to stop. */
    busy: boolean
    onsend: () => void
  }

  // Safari ends a composition before the Enter that ends it, which then has only this code.
  const COMPOSING = 229
  const { id, draft, busy, onsend }: Props = $props()
  const touch = new MediaQuery('pointer: coarse')
  const stopping = new Action()
  const ready = $derived(draft.text.trim() !== '' && !draft.sending.busy)
  let field: HTMLTextAreaElement

  // On a phone this would raise the keyboard over what one came to read.
  afterNavigate(() => {
    if (!touch.current) field.focus()
  })

  $effect(() => {
    void draft.text
    field.style.height = 'auto'
    field.style.height = `${field.scrollHeight}px`
  })

  function send(event: Event): void {
    event.preventDefault()
    if (!ready) return
    void draft.send()
    onsend()
    field.focus()
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.isComposing || event.keyCode === COMPOSING) return
    if (event.ctrlKey || event.metaKey || !(event.shiftKey || touch.current)) send(event)
  }
</script>

<Failure of={draft.sending} advice="Your message is kept here." />
{#if busy}
  <Failure of={stopping} advice="The turn may still be running." />
{/if}
<form onsubmit={send}>
  <textarea
    rows="1"
    aria-label="Message"
    placeholder={busy ? 'Add a message…' : 'Message the agent…'}
    bind:this={field}
    bind:value={() => draft.text, (text) => (draft.text = text)}
    {onkeydown}></textarea>
  {#if busy}
    <button class="button" type="button" onclick={() => stopping.run(() => api.send(id, '/stop'))}>
      <Square size={12} fill="currentColor" />Stop
    </button>
  {/if}
  <button class="button primary icon" aria-label="Send" disabled={!ready}>
    <ArrowUp size={20} />
  </button>
</form>

<style>
  form {
    display: flex;
    align-items: end;
    gap: 0.375rem;
    padding: 0.4rem;
    border: 1px solid var(--line);
    border-radius: 1rem;
    background: var(--raised);
    box-shadow: var(--shadow);
  }

  form:has(textarea:focus) {
    border-color: var(--accent);
  }

  textarea {
    flex: 1;
    min-width: 0;
    max-height: 35dvh;
    padding: calc((var(--target) - 1.5rem) / 2) 0.6rem;
    border: 0;
    outline: 0;
    background: none;
    line-height: 1.5rem;
    resize: none;
  }

  button {
    flex: none;
  }
</style>
