<script lang="ts">
  import { goto } from '$app/navigation'
  import { api } from '../api.ts'
  import { titleOf } from '../format.ts'
  import type { ChatSummary } from '../gateway.ts'
  import { forget } from '../kept.ts'
  import Confirm from '../ui/Confirm.svelte'
  import Notice from '../ui/Notice.svelte'
  import { getUnsent } from './unsent.svelte.ts'

  const { chat, close }: { chat: ChatSummary; close: () => void } = $props()
  const unsent = getUnsent()

  async function remove(): Promise<void> {
    const { id, unapplied } = chat
    // Forced only where the warning was shown.
    await api.remove(id, unapplied)
    forget(id)
    for (const message of unsent.messages) if (message.chat === id) unsent.remove(message.key)
    await goto('/')
  }
</script>

<Confirm title="Delete this chat?" submit="Delete" danger act={remove} {close}>
  <p>“{titleOf(chat)}” goes for good, with its workspace. The project is not touched.</p>
  {#if chat.unapplied}
    <Notice
      level="warning"
      text="It may hold work that exists nowhere else. To keep that, send /apply first, or archive the chat."
    />
  {/if}
</Confirm>
