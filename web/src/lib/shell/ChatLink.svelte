<script lang="ts">
  import Pin from '@lucide/svelte/icons/pin'
  import { age, capitalised, titleOf } from '../format.ts'
  import type { ChatSummary } from '../gateway.ts'
  import Pulse from '../ui/Pulse.svelte'

  const { chat, now, current }: { chat: ChatSummary; now: number; current: boolean } = $props()
</script>

<a href="/chats/{chat.id}" aria-current={current ? 'page' : undefined}>
  <span class={['title one-line', { unread: chat.unread }]}>{titleOf(chat)}</span>
  <span class="note">
    {#if chat.pinned}<Pin size={11} /><span class="unseen">Pinned,</span>{/if}
    {capitalised(chat.channel ?? 'web')} · {age(chat.activeAt, now)}
  </span>
  {#if chat.state === 'needs_you'}
    <span class="state needs-you">Needs you</span>
  {:else if chat.state === 'working'}
    <span class="state"><Pulse />Working</span>
  {:else if chat.unread}
    <span class="state">Unread</span>
  {/if}
</a>

<style>
  a {
    position: relative;
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: center;
    margin-bottom: 2px;
    padding: 0.55rem 0.75rem;
    border-radius: var(--radius);
    color: inherit;
    text-decoration: none;
  }

  a:hover,
  a[aria-current] {
    background: var(--hover);
  }

  .title {
    grid-column: span 2;
    font-size: 0.9375rem;
    font-weight: 500;
  }

  .unread {
    font-weight: 650;
  }

  .state {
    display: flex;
    align-items: center;
    gap: 0.4rem;
    color: var(--accent);
    font-size: 0.75rem;
    font-weight: 600;
  }

  .needs-you {
    padding: 0 0.5rem;
    border-radius: 1rem;
    background: var(--attention-soft);
    box-shadow: 0 0 0 1px var(--attention-line);
    color: var(--attention);
  }
</style>
