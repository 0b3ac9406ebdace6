<!-- @component One chat's page. It is made anew for each id. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import { goto } from '$app/navigation'
  import type { JournalEvent } from '../gateway.ts'
  import Problems from '../shell/Problems.svelte'
  import Notice from '../ui/Notice.svelte'
  import Screen from '../ui/Screen.svelte'
  import Composer from './Composer.svelte'
  import { Draft } from './draft.svelte.ts'
  import { Feed } from './feed.svelte.ts'
  import Header from './Header.svelte'
  import { Scroll } from './scroll.svelte.ts'
  import { setSender } from './sender.ts'
  import Timeline from './Timeline.svelte'

  const props: { id: string } = $props()
  const id = untrack(() => props.id)
  const draft = new Draft(id)
  const feed = new Feed(id, notice)
  const scroll = new Scroll()
  setSender(async (command) => {
    await draft.sendAside(command)
    // The answer comes at the end, however far above the button was.
    scroll.toEnd()
  })
  const busy = $derived(Boolean(feed.transcript?.turn ?? feed.transcript?.waiting.length))

  $effect(() => (feed.missing ? undefined : untrack(() => feed.stream.start())))

  function notice(event: JournalEvent): void {
    if (!('key' in event) || !event.key) return
    draft.arrived(event.key)
    // Every page of the chat sees the reply to /new, and only the one that asked should move.
    if (event.type === 'reply' && event.goTo && draft.sentHere(event.key)) {
      void goto(`/chats/${event.goTo}`)
    }
  }
</script>

{#if feed.missing}
  <Screen title="There is no such chat">
    <p>The address may be cut short, or belong to another Postern.</p>
    <a class="button" href="/">Go to the chats</a>
  </Screen>
{:else}
  <div class="chat">
    <Header {feed} />
    {#if feed.transcript}
      <Timeline transcript={feed.transcript} openCards={feed.openCards} {scroll} />
    {:else}
      <p class="note loading">Loading the chat…</p>
    {/if}
    <div class="stack dock">
      <div class="stack narrow-only problems"><Problems /></div>
      {#if feed.stream.problem}
        <Notice level="warning" role="status" text="{feed.stream.problem} Reconnecting…" />
      {/if}
      <Composer {id} {draft} {busy} onsend={() => scroll.toEnd()} />
    </div>
  </div>
{/if}

<style>
  .chat {
    display: grid;
    grid-template: auto minmax(0, 1fr) auto / minmax(0, 1fr);
    height: 100%;
  }

  .loading {
    place-self: center;
    animation: wait 0.4s step-end;
  }

  /* Most chats open too fast for these words to be more than a flicker. */
  @keyframes wait {
    from {
      opacity: 0;
    }
  }

  .dock {
    width: 100%;
    max-width: var(--column);
    margin-inline: auto;
    padding: 0 1rem max(0.75rem, env(safe-area-inset-bottom));
  }

  .problems {
    max-height: 20dvh;
    overflow-y: auto;
  }

  .problems:not(:has(:global(p))) {
    display: none;
  }
</style>
