<script lang="ts">
  import { untrack } from 'svelte'
  import { beat } from './beat.ts'
  import { Blocks } from './blocks.ts'
  import Groups from './Groups.svelte'
  import './markdown.css'

  const [SHORTEST_REST_MS, LONGEST_REST_MS] = [100, 1000]
  /** How many times as long as it took to draw the text, the page is then left alone. */
  const REST = 12

  const { text }: { text: string } = $props()
  const reader = new Blocks()
  let shown = $state(untrack(() => text))
  let resting = $state(false)
  let element: HTMLElement | undefined
  const blocks = $derived(reader.of(shown))

  $effect.pre(() => {
    if (!resting && text !== shown) void catchUp()
  })

  async function catchUp(): Promise<void> {
    const began = performance.now()
    resting = true
    shown = text
    beat()
    await Promise.resolve()
    // Layout is most of the cost, and this frame needs it anyway.
    element?.getBoundingClientRect()
    const rest = Math.max(SHORTEST_REST_MS, REST * (performance.now() - began))
    setTimeout(() => (resting = false), Math.min(rest, LONGEST_REST_MS))
  }
</script>

<div class="markdown" bind:this={element}><Groups {blocks} /></div>
