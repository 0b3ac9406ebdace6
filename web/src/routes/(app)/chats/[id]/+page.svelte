<script lang="ts">
  import { page } from '$app/state'
  import Chat from '../../../../lib/chat/Chat.svelte'
  import Looking from '../../../../lib/push/Looking.svelte'

  const id = $derived(page.params.id ?? '')
</script>

{#key id}
  <Chat {id} />
{/key}
<Looking chat={id} />
