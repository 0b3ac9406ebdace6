<script lang="ts" module>
  import { lex } from './lex.ts'

  const SAMPLE = '# A\n\nB **c** *d* `e` [f](g).\n\n- h\n- i\n\n```js\nj\n```\n\nK.'

  /** A first reading compiles marked's patterns, which takes longer than many later ones. */
  export function rehearse(): void {
    lex(SAMPLE)
  }
</script>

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
  let rest = SHORTEST_REST_MS
  let element: HTMLElement | undefined
  const blocks = $derived(reader.of(shown))

  $effect.pre(() => {
    if (!resting && text !== shown) void catchUp()
  })

  async function catchUp(): Promise<void> {
    const began = performance.now()
    resting = true
    shown = text
    beat(rest)
    await Promise.resolve()
    // Layout is most of the cost, and this frame needs it anyway.
    element?.getBoundingClientRect()
    const earned = REST * (performance.now() - began)
    rest = Math.min(Math.max(earned, SHORTEST_REST_MS), LONGEST_REST_MS)
    setTimeout(() => (resting = false), rest)
  }
</script>

<div class="markdown" bind:this={element}><Groups {blocks} /></div>
