<script lang="ts">
  import { goto } from '$app/navigation'
  import { api } from '../api.ts'
  import { draftOf } from '../composer/draft.svelte.ts'
  import { titleOf } from '../format.ts'
  import type { ChatSummary } from '../gateway.ts'
  import Confirm from '../ui/Confirm.svelte'
  import Notice from '../ui/Notice.svelte'

  const { chat, close }: { chat: ChatSummary; close: () => void } = $props()

  async function remove(): Promise<void> {
    const { id, unapplied } = chat
    // Forced only where the warning was shown.
    await api.remove(id, unapplied)
    draftOf(id).clear()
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
