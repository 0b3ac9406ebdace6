<!-- @component The open cards of every chat. -->
<script lang="ts">
  import CheckCheck from '@lucide/svelte/icons/check-check'
  import { clock } from '../clock.ts'
  import { moment, titleOf, waited } from '../format.ts'
  import Card from '../items/Card.svelte'
  import Await from '../page/Await.svelte'
  import Page from '../page/Page.svelte'
  import { getOverview } from '../shell/overview.svelte.ts'
  import Notice from '../ui/Notice.svelte'
  import { Listed } from './listed.svelte.ts'

  const overview = getOverview()
  const listed = new Listed()
  const now = clock(30_000)
</script>

<Page title="Needs you">
  {#if overview.stream.problem}
    <Notice level="warning" role="status" text="{overview.stream.problem} Reconnecting…" />
  {/if}
  <Await loaded={overview.cards} retry={() => overview.readCards()}>
    {#snippet children(cards)}
      {#each listed.among(cards) as card (card.id)}
        <article class="stack">
          <p>
            <a class="one-line" href="/chats/{card.chat}">{titleOf({ title: card.chatTitle })}</a>
            {#if card.state === 'open'}<span class="note" title={moment(card.raisedAt)}>
                {waited(now() - card.raisedAt)}
              </span>{/if}
          </p>
          <Card {card} send={(given) => listed.answer(card, given)} />
        </article>
      {:else}
        <div class="empty" role="status">
          <CheckCheck size={28} />
          <h2>Nothing needs you</h2>
          <p>Cards from every chat wait here until someone answers them.</p>
        </div>
      {/each}
    {/snippet}
  </Await>
</Page>

<style>
  article {
    --gap: 0.5rem;
    margin-bottom: 0.625rem;
  }

  article p {
    display: flex;
    align-items: baseline;
    justify-content: space-between;
    gap: 1rem;
    padding-inline: 0.25rem;
    font-size: 0.9375rem;
  }

  .note {
    flex: none;
  }

  .empty {
    display: grid;
    justify-items: center;
    gap: 0.5rem;
    padding: 20dvh 1rem 0;
    color: var(--muted);
    text-align: center;
  }

  h2 {
    color: var(--ink);
    font: 600 1.25rem var(--serif);
  }
</style>
