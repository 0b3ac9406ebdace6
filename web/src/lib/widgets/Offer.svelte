<!-- @component A message that a widget offers. It is sent in a person's name, so they see all of it. -->
<script lang="ts">
  import { Action } from '../action.svelte.ts'
  import { getSender } from '../chat/context.ts'
  import Failure from '../ui/Failure.svelte'
  import Notice from '../ui/Notice.svelte'

  const MOST_CHARS = 2000
  /** Send wakes this long after the text last changed, so that no press meant for another lands. */
  const STEADY_MS = 700
  const UNSEEN = /(?![\n\t])[\p{C}\p{Default_Ignorable_Code_Point}\u2800]/gu

  const { offered, close }: { offered: string; close: () => void } = $props()
  const send = getSender()
  const sending = new Action()
  const text = $derived(
    offered
      .slice(0, MOST_CHARS)
      .replace(UNSEEN, '')
      .replace(/\n\s*\n/g, '\n\n')
      .trim(),
  )
  const problem = $derived.by(() => {
    if (offered.length > MOST_CHARS)
      return `The widget offered over ${MOST_CHARS} characters, which is too long.`
    if (/^[/!]/.test(text)) return 'The widget offered a command, which it may not.'
    return text ? undefined : 'The widget offered an empty message.'
  })
  let steady = $state<string>()

  $effect(() => {
    const shown = text
    steady = undefined
    const timer = setTimeout(() => (steady = shown), STEADY_MS)
    return () => clearTimeout(timer)
  })
</script>

<div class="stack offer" role="group" aria-label="Offered message">
  {#if problem}
    <Notice level="warning" text={problem} />
  {:else}
    <p class="note">The widget offers this message, to send as your own:</p>
    <p class="verbatim">{text}</p>
  {/if}
  <Failure of={sending} />
  <div class="cluster">
    {#if !problem}
      <button
        class="button primary"
        disabled={steady !== text || sending.busy}
        onclick={() => sending.run(() => send(text).then(close))}
      >
        Send it
      </button>
    {/if}
    <button class="button" onclick={close}>Dismiss</button>
  </div>
</div>

<style>
  .offer {
    padding: 0.75rem;
    border-top: 1px solid var(--line);
    background: var(--sunken);
  }
</style>
