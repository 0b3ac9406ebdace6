<!-- @component The ways to answer an open card. -->
<script lang="ts">
  import type { Answer, Card, Choice } from '../gateway.ts'
  import Choices from '../ui/Choices.svelte'

  interface Props {
    card: Card
    busy: boolean
    answer: (given: Answer) => void
  }

  const { card, busy, answer }: Props = $props()
  const deny = $derived(card.choices.find(({ effect }) => effect === 'deny'))
  const always = $derived(card.choices.filter((choice) => choice.always))
  const once = $derived(card.choices.filter((choice) => !choice.always))
  const isChoice = $derived(card.kind === 'choice')
  const takesReason = $derived(card.kind === 'permission' || card.kind === 'review')
  let explaining = $state(false)
  let reason = $state('')
  let words = $state('')

  function choose({ id, effect }: Choice): void {
    answer({ choice: id, text: effect === 'deny' ? reason : undefined })
  }

  function submit(event: SubmitEvent, given: Answer): void {
    event.preventDefault()
    answer(given)
  }
</script>

<fieldset class="stack" disabled={busy}>
  <Choices
    choices={once}
    {choose}
    listed={isChoice || once.some(({ description }) => description)}
    primary={isChoice || once[0] === deny ? undefined : once[0]}
  >
    {#if deny && takesReason && !explaining}
      <button class="button quiet" onclick={() => (explaining = true)}>Give a reason…</button>
    {/if}
  </Choices>
  {#if deny && explaining}
    <form class="cluster" onsubmit={(event) => submit(event, { choice: deny.id, text: reason })}>
      <input
        aria-label="Reason for denying"
        placeholder="Why not?"
        bind:value={reason}
        {@attach (input) => input.focus()}
      />
      <button class="button">Deny with reason</button>
    </form>
  {/if}
  {#if always.length}<Choices choices={always} {choose} listed />{/if}
  {#if card.typed}
    <form class="cluster" onsubmit={(event) => submit(event, { text: words })}>
      <input aria-label="Your answer" placeholder="Type an answer…" bind:value={words} />
      <button class="button" disabled={!words.trim()}>Answer</button>
    </form>
  {/if}
</fieldset>

<style>
  .quiet {
    padding-inline: 0.5rem;
    font-size: 0.875rem;
    font-weight: 400;
  }

  input {
    flex: 1 8rem;
  }
</style>
