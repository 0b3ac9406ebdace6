<script lang="ts">
  import { page } from '$app/state'
  import { Action } from '../action.svelte.ts'
  import { clock } from '../clock.ts'
  import Failure from '../ui/Failure.svelte'
  import ChatLink from './ChatLink.svelte'
  import { getOverview } from './overview.svelte.ts'

  const overview = getOverview()
  const paging = new Action()
  const now = clock(30_000)
</script>

<nav class="stack" aria-label="Chats" data-sveltekit-preload-code="viewport">
  <ul>
    {#each overview.chats ?? [] as chat (chat.id)}
      <li><ChatLink {chat} now={now()} current={chat.id === page.params.id} /></li>
    {/each}
  </ul>
  {#if overview.chats?.length === 0}
    <p class="note">No chats yet. Those that you begin here or on any channel are listed here.</p>
  {/if}
  <Failure of={paging} />
  {#if overview.more}
    <button class="button quiet" onclick={() => paging.run(() => overview.showMore())}>
      Show older chats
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

  p {
    padding: 0 0.75rem;
  }
</style>
