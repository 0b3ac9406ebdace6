<script lang="ts">
  import Check from '@lucide/svelte/icons/check'
  import Coins from '@lucide/svelte/icons/coins'
  import FileCog from '@lucide/svelte/icons/file-cog'
  import ListChecks from '@lucide/svelte/icons/list-checks'
  import Question from '@lucide/svelte/icons/message-circle-question-mark'
  import Shield from '@lucide/svelte/icons/shield-question-mark'
  import X from '@lucide/svelte/icons/x'
  import { Action } from '../action.svelte.ts'
  import { api } from '../api.ts'
  import type { Answer, Card } from '../gateway.ts'
  import Failure from '../ui/Failure.svelte'
  import Answers from './Answers.svelte'
  import Call from './Call.svelte'
  import { Marks } from './marks.svelte.ts'
  import Review from './Review.svelte'

  const ICONS = {
    permission: Shield,
    review: ListChecks,
    budget: Coins,
    config: FileCog,
    choice: Question,
    continue: Question,
    retry: Question,
  }

  interface Props {
    card: Card
    send?: (given: Answer) => Promise<unknown>
  }

  const { card, send = (given) => api.answer(card.id, given) }: Props = $props()
  const answering = new Action()
  const marks = new Marks(() => card)
  const open = $derived(card.state === 'open')
  const Icon = $derived(ICONS[card.kind])
  const denied = $derived(effectOf(card.answer) === 'deny')
  let element: HTMLElement

  function effectOf(given: Answer | undefined): string | undefined {
    return card.choices.find(({ id }) => id === given?.choice)?.effect
  }

  function answer(given: Answer): void {
    // The buttons are about to go, and the keyboard's place would go with them.
    element.focus({ preventScroll: true })
    // The ticks on this screen count, whatever is still on its way to or from another.
    const discard = card.files && effectOf(given) === 'allow' ? marks.discarded() : undefined
    void answering.run(() => send({ ...given, discard }))
  }
</script>

<div
  class="stack card"
  role="group"
  aria-label={card.title}
  tabindex="-1"
  data-open={open || undefined}
  bind:this={element}
>
  <h2><Icon size={18} /><span class="verbatim">{card.title}</span></h2>
  {#if card.text && (open || !card.files)}<p class="verbatim">{card.text}</p>{/if}
  {#if card.files}
    <Review {card} {marks} />
  {:else}
    <Call call={card} folded={!open} />
  {/if}
  {#if open}
    {#if card.reason}<p class="note verbatim">{card.reason}</p>{/if}
    <Answers {card} {answer} busy={answering.busy} />
  {:else}
    <p class={['verdict', { denied, withdrawn: !card.answer }]}>
      {#if denied || !card.answer}<X size={16} />{:else}<Check size={16} />{/if}
      <span class="verbatim">{card.verdict}</span>
    </p>
  {/if}
  <Failure of={answering} />
</div>

<style>
  .card {
    --gap: 0.35rem;
    padding: 0.8rem 0.9rem;
    border: 1px solid var(--line);
    border-radius: 0.8rem;
    outline: 0;
    font-size: 0.9375rem;
    scroll-margin: 1rem;
  }

  [data-open] {
    --gap: 0.7rem;
    border-color: var(--attention-line);
    background: var(--raised);
    box-shadow:
      0 0 0 3px var(--attention-soft),
      var(--shadow);
  }

  h2,
  .verdict {
    display: flex;
    gap: 0.5rem;
    font-size: inherit;
    line-height: 1.375rem;
  }

  h2 {
    font-weight: 600;
  }

  :is(h2, .verdict) :global(svg) {
    height: 1.375rem;
  }

  h2 :global(svg) {
    color: var(--muted);
  }

  [data-open] h2 :global(svg) {
    color: var(--attention);
  }

  .verdict {
    color: var(--accent);
    font-size: 0.875rem;
  }

  .denied {
    color: var(--danger);
  }

  .withdrawn {
    color: var(--muted);
  }
</style>
