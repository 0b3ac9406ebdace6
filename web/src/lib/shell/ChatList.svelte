<script lang="ts">
  import { goto } from '$app/navigation'
  import { page } from '$app/state'
  import { Action } from '../action.svelte.ts'
  import { clock } from '../clock.ts'
  import Failure from '../ui/Failure.svelte'
  import ChatLink from './ChatLink.svelte'
  import { offer } from './deeds.svelte.ts'
  import { getOverview } from './overview.svelte.ts'

  const overview = getOverview()
  const paging = new Action()
  const now = clock(30_000)

  offer(() => [
    { label: 'Next chat', keys: 'Alt+ArrowDown', run: () => step(1) },
    { label: 'Previous chat', keys: 'Alt+ArrowUp', run: () => step(-1) },
  ])

  async function step(by: number): Promise<void> {
    const { chats = [] } = overview
    const next = chats[chats.findIndex(({ id }) => id === page.params.id) + by]
    if (next) await goto(`/chats/${next.id}`)
  }
</script>

<nav class="stack" aria-label="Chats">
  {#if overview.archived}<h2 class="note">Archived</h2>{/if}
  <ul>
    {#each overview.chats ?? [] as chat (chat.id)}
      <li><ChatLink {chat} now={now()} current={chat.id === page.params.id} /></li>
    {/each}
  </ul>
  {#if overview.chats?.length === 0}
    <p class="note">
      {overview.archived
        ? 'No chat is archived.'
        : 'No chats yet. Those that you begin here or on any channel are listed here.'}
    </p>
  {/if}
  <Failure of={paging} />
  {#if overview.more}
    <button class="button quiet" onclick={() => paging.run(() => overview.showMore())}>
      Show older chats
    </button>
  {/if}
  {#if overview.chats}
    <button
      class="button quiet slight"
      onclick={() => paging.run(() => overview.read(!overview.archived))}
    >
      {overview.archived ? 'Back to the chats' : 'Archived chats'}
    </button>
  {/if}
</nav>

<style>
  nav {
    align-content: start;
    padding: 0.25rem 0.5rem;
    overflow-y: auto;
  }

  ul {
    padding: 0;
    list-style: none;
  }

  h2,
  p {
    padding: 0 0.75rem;
  }
</style>
