<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left'
  import Download from '@lucide/svelte/icons/download'
  import { chatPath } from '../api.ts'
  import { capitalised, credits, dotted, titleOf } from '../format.ts'
  import { getOverview } from '../shell/overview.svelte.ts'
  import type { Feed } from './feed.svelte.ts'
  import TrustPicker from './TrustPicker.svelte'

  const { feed }: { feed: Feed } = $props()
  const overview = getOverview()
  const chat = $derived(overview.chats?.find(({ id }) => id === feed.id) ?? feed.summary)
  const title = $derived(chat ? titleOf(chat) : 'Chat')

  const facts = $derived.by(() => {
    const { options, context, credits: spent = 0 } = feed.transcript ?? {}
    const model = options?.find(({ kind }) => kind === 'model')
    return dotted(
      chat?.agent === 'demo' ? 'Demo agent (no model)' : chat && capitalised(chat.agent),
      model && (model.values.find(({ id }) => id === model.current)?.name ?? model.current),
      context !== undefined && `${Math.round(context)}% context`,
      spent > 0 && credits(spent),
    )
  })
</script>

<svelte:head>
  <title>{dotted(feed.openCards.size > 0 && 'Needs you', title, 'Postern')}</title>
</svelte:head>

<header>
  <a class="button quiet icon narrow-only" href="/" aria-label="All chats">
    <ChevronLeft size={22} />
  </a>
  <div>
    <h1 class="one-line">{title}</h1>
    <p class="note one-line" title={facts}>
      {#if overview.status?.confinement === 'none'}<strong>Not confined</strong> ·{/if}
      {facts}
    </p>
  </div>
  {#if chat}<TrustPicker trust={chat.trust} />{/if}
  <a
    class="button quiet icon"
    href="{chatPath(feed.id)}/export"
    download="postern-{feed.id}.md"
    aria-label="Export as Markdown"
    title="Export as Markdown"
  >
    <Download size={18} />
  </a>
</header>

<style>
  header {
    display: flex;
    align-items: center;
    min-height: 3.75rem;
    padding: 0 0.25rem;
    border-bottom: 1px solid var(--line);
  }

  div {
    flex: 1;
    min-width: 0;
    line-height: 1.35;
  }

  strong {
    color: var(--attention);
    font-weight: 550;
  }

  h1 {
    font-size: 1rem;
    font-weight: 600;
  }

  @media (width >= 56rem) {
    header {
      padding: 0 0.75rem 0 1.5rem;
    }
  }
</style>
