<script lang="ts">
  import { Blocks } from './blocks.ts'
  import './markdown.css'
  import { sanitise } from './sanitise.ts'

  const props: { text: string } = $props()
  const reader = new Blocks()
  // Derived, so that a change around an unchanged text stops here.
  const text = $derived(props.text)
  const blocks = $derived(reader.of(text))
</script>

<div class="markdown">
  {#each blocks as html, position (position)}
    <div {@attach (block) => block.replaceChildren(sanitise(html))}></div>
  {/each}
</div>
