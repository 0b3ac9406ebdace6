<!-- @component A message's words, open for editing. -->
<script lang="ts">
  import { onDestroy, untrack } from 'svelte'
  import { Action } from '../action.svelte.ts'
  import { isSubmit } from '../keys.ts'
  import Failure from '../ui/Failure.svelte'

  interface Props {
    text: string
    submit: string
    hint?: string
    save: (text: string) => Promise<unknown>
    close: () => void
    /** Gets the changed words if this leaves the page before they are saved or given up. */
    rescue?: (text: string) => void
  }

  const { text, submit, hint, save, close, rescue }: Props = $props()
  const saving = new Action()
  const before = untrack(() => text)
  let words = $state(before)
  let isSettled = false

  onDestroy(() => {
    if (!isSettled && words !== before) rescue?.(words)
  })

  function settle(): void {
    isSettled = true
    close()
  }

  function onsubmit(event: Event): void {
    event.preventDefault()
    if (words.trim()) void saving.run(() => save(words).then(settle))
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === 'Escape') settle()
    else if (isSubmit(event)) onsubmit(event)
  }
</script>

<form class="stack" {onsubmit}>
  <textarea
    aria-label="New wording"
    rows="3"
    bind:value={words}
    {onkeydown}
    {@attach (field) => field.focus()}></textarea>
  {#if hint}<p class="note">{hint}</p>{/if}
  <Failure of={saving} />
  <div class="cluster">
    <button class="button quiet" type="button" onclick={settle}>Cancel</button>
    <button class="button primary" disabled={!words.trim() || saving.busy}>{submit}</button>
  </div>
</form>

<style>
  form {
    padding: 0.4rem;
    border: 1px solid var(--accent);
    border-radius: 1rem;
    background: var(--raised);
  }

  textarea {
    max-height: 40dvh;
    padding: 0.4rem 0.6rem;
    border: 0;
    outline: 0;
    background: none;
    resize: none;
    field-sizing: content;
  }

  p {
    padding-inline: 0.6rem;
  }

  .cluster {
    justify-content: end;
  }
</style>
