<!-- @component What an owner should know before giving the agent work. -->
<script lang="ts">
  import { page } from '$app/state'
  import Notice from '../ui/Notice.svelte'
  import { getOverview } from './overview.svelte.ts'

  const overview = getOverview()
</script>

{#each overview.status?.problems ?? [] as text, position (position)}
  <Notice level="error" {text} />
{/each}
{#if overview.status?.ready === false && page.url.pathname !== '/setup'}
  <a class="button" href="/setup">Finish the set-up</a>
{/if}
