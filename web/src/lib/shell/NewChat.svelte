<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus'
  import { goto } from '$app/navigation'
  import { Action } from '../action.svelte.ts'
  import { api } from '../api.ts'
  import Failure from '../ui/Failure.svelte'
  import { offer } from './deeds.svelte.ts'

  const { label, keys }: { label: string; keys?: string } = $props()
  const opening = new Action()

  offer(() => (keys ? [{ label, keys, run: () => opening.run(open) }] : []))

  async function open(): Promise<void> {
    const { id } = await api.newChat()
    await goto(`/chats/${id}`)
  }
</script>

<button class="button" onclick={() => opening.run(open)}><Plus size={16} />{label}</button>
<Failure of={opening} />
