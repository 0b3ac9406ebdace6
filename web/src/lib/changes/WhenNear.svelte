<!-- @component Holds a place of about so many lines, and draws its content once that is near the screen. -->
<script lang="ts">
  import type { Snippet } from 'svelte'
  import { whenNear } from '../near.ts'

  const { lines, children }: { lines: number; children: Snippet } = $props()
  let near = $state(false)
</script>

{#if near}
  {@render children()}
{:else}
  <div
    style:height="{lines * 1.5}rem"
    {@attach (place) => whenNear(place, () => (near = true))}
  ></div>
{/if}
