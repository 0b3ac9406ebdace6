<!-- @component The workspace's files whose paths are most like some letters. -->
<script lang="ts">
  import { api } from '../../api.ts'
  import { revealName } from '../../gateway.ts'
  import { Loaded } from '../../loaded.svelte.ts'
  import { fileLink } from '../../workbench/link.ts'

  const { chat, like }: { chat: string; like: string } = $props()
  const found = new Loaded<{ paths: string[] }>()
  // Letters that are merely in order would bury the matches in the text.
  const paths = $derived(
    (found.value?.paths ?? []).filter((path) => path.toLowerCase().includes(like.toLowerCase())),
  )

  $effect(() => void found.load(() => api.paths(chat, like.slice(0, 200))))
</script>

{#if paths.length}
  <nav aria-label="Files by name">
    <p class="note">By name</p>
    {#each paths.slice(0, 8) as path (path)}
      <a class="option" href={fileLink(path)}>{revealName(path)}</a>
    {/each}
  </nav>
{/if}

<style>
  p {
    padding: 0.25rem 0.625rem;
  }

  a {
    font-size: 0.875rem;
  }
</style>
