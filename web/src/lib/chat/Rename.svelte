<script lang="ts">
  import { untrack } from 'svelte'
  import { api } from '../api.ts'
  import type { ChatSummary } from '../gateway.ts'
  import Confirm from '../ui/Confirm.svelte'

  const { chat, close }: { chat: ChatSummary; close: () => void } = $props()
  let title = $state(untrack(() => chat.title ?? ''))
</script>

<Confirm
  title="Rename this chat"
  submit="Rename"
  act={() => api.change(chat.id, { title })}
  {close}
>
  <input
    aria-label="Title"
    required
    pattern=".*\S.*"
    maxlength="80"
    bind:value={title}
    onfocus={({ currentTarget }) => currentTarget.select()}
  />
</Confirm>
