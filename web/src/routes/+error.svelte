<script lang="ts">
  import { page } from '$app/state'
  import Screen from '../lib/ui/Screen.svelte'

  const missing = $derived(page.status === 404)
</script>

<Screen title={missing ? 'There is no such page' : 'This page could not be loaded'}>
  <p>{missing ? 'The address may be mistyped or cut short.' : page.error?.message}</p>
  <a class="button" href="/" data-sveltekit-reload>Go to the chats</a>
</Screen>
