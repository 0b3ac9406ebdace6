<!-- @component What was read from the gateway, or else why it is not here. -->
<script lang="ts" generics="Value">
  import type { Snippet } from 'svelte'
  import type { Loaded } from '../loaded.svelte.ts'
  import Failure from '../ui/Failure.svelte'

  interface Props {
    loaded: Loaded<Value>
    retry: () => void
    children: Snippet<[Value]>
  }

  const { loaded, retry, children }: Props = $props()
</script>

{#if loaded.error}
  <Failure of={loaded} />
  <div><button class="button" onclick={() => retry()}>Try again</button></div>
{/if}
{#if loaded.value !== undefined}
  {@render children(loaded.value)}
{:else if !loaded.error}
  <p class="note" role="status">Loading…</p>
{/if}
