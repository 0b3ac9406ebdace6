<!-- @component One chat's page. It is made anew for each id. -->
<script lang="ts">
  import { onDestroy, untrack } from 'svelte'
  import { goto } from '$app/navigation'
  import { page } from '$app/state'
  import { api } from '../api.ts'
  import Composer from '../composer/Composer.svelte'
  import { draftOf } from '../composer/draft.svelte.ts'
  import type { JournalEvent } from '../gateway.ts'
  import { getOverview } from '../shell/overview.svelte.ts'
  import Problems from '../shell/Problems.svelte'
  import Lazy from '../ui/Lazy.svelte'
  import Notice from '../ui/Notice.svelte'
  import Screen from '../ui/Screen.svelte'
  import { currentPanel } from '../workbench/place.ts'
  import { setFeed, setSender } from './context.ts'
  import { Feed } from './feed.svelte.ts'
  import Find from './Find.svelte'
  import Header from './Header.svelte'
  import Timeline from './Timeline.svelte'
  import Unsent from './Unsent.svelte'
  import { getUnsent } from './unsent.svelte.ts'
  import { View } from './view.svelte.ts'

  const props: { id: string } = $props()
  const id = untrack(() => props.id)
  const unsent = getUnsent()
  const draft = draftOf(id)
  const feed = setFeed(new Feed(id, getOverview(), notice))
  const view = new View(feed)
  const isLoaded = $derived(feed.transcript !== undefined)
  const isUnread = $derived(feed.chat?.unread)
  let hasBench = $state(false)
  let finding = $state(false)
  let visibility = $state<DocumentVisibilityState>()

  setSender(async (command) => {
    await unsent.sendNow(id, command)
    // The answer comes at the end, however far above the button was.
    view.toEnd()
  })

  // At once, so that the chat is on its way while the page is being drawn.
  const stop = feed.stream.start()
  onDestroy(stop)
  $effect(() => (feed.missing ? stop() : undefined))

  $effect(() => {
    if (currentPanel()) hasBench = true
  })

  // A search result's link names its message.
  $effect(() => {
    const seq = Number(page.url.hash.slice(1))
    if (seq && isLoaded) untrack(() => void view.reading.run(() => view.goTo(seq)))
  })

  $effect(() => {
    if (isUnread && isLoaded && visibility === 'visible')
      api.change(id, { unread: false }).catch(() => undefined)
  })

  function notice(event: JournalEvent): void {
    if (!('key' in event) || !event.key) return
    unsent.remove(event.key)
    // Every page of the chat sees the reply to /new, and only the one that asked should move.
    if (event.type === 'reply' && event.goTo && unsent.isOwn(event.key)) {
      void goto(`/chats/${event.goTo}`)
    }
  }
</script>

<svelte:document bind:visibilityState={visibility} />

{#if feed.missing}
  <Screen title="There is no such chat">
    <p>It may have been deleted, or the address may be cut short.</p>
    <Unsent chat={id} />
    <a class="button" href="/">Go to the chats</a>
  </Screen>
{:else}
  <div class={['both', { split: currentPanel() }]}>
    <div class="chat">
      <div>
        <Header bind:finding />
        {#if finding}
          <Find {view} close={() => (finding = false)} />
        {/if}
      </div>
      <Timeline {view} {draft} />
      <div class="stack dock">
        <div class="stack narrow-only problems"><Problems /></div>
        {#if feed.stream.problem}
          <Notice level="warning" role="status" text="{feed.stream.problem} Reconnecting…" />
        {/if}
        <Composer {feed} {draft} onsend={() => view.toEnd()} />
      </div>
    </div>
    {#if hasBench}<Lazy load={() => import('../workbench/Workbench.svelte')} props={{}} />{/if}
  </div>
{/if}

<style>
  .both {
    display: grid;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    height: 100%;
  }

  @media (width < 56rem) {
    .split .chat {
      display: none;
    }
  }

  @media (width >= 56rem) {
    .split {
      grid-template-columns: minmax(22rem, 2fr) minmax(0, 3fr);
    }

    .split .chat {
      border-right: 1px solid var(--line);
    }
  }

  .chat {
    display: grid;
    grid-template: auto minmax(0, 1fr) auto / minmax(0, 1fr);
    height: 100%;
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
