<!-- @component A text's blocks in groups, which the browser skips while they are off the screen. -->
<script lang="ts">
  import Flow from './Flow.svelte'
  import type { Block } from './lex.ts'

  const SIZE = 12
  /** To guess the height of a group that has never been on the screen. */
  const LINE_LENGTH = 50

  const { blocks }: { blocks: Block[] } = $props()
  let last: Block[][] = []
  const groups = $derived.by(() => {
    last = Array.from({ length: Math.ceil(blocks.length / SIZE) }, (_, position) => {
      const group = blocks.slice(position * SIZE, (position + 1) * SIZE)
      const old = last[position]
      return old?.length === group.length && old.every((block, at) => block === group[at])
        ? old
        : group
    })
    return last
  })

  const linesOf = (group: Block[]): number =>
    group.reduce((sum, { raw }) => sum + 1 + Math.ceil(raw.length / LINE_LENGTH), 0)
</script>

<!-- eslint-disable svelte/require-each-key -- A group is known by its position. -->
{#each groups as group}
  <div class="group" style:contain-intrinsic-block-size="auto {linesOf(group)}lh">
    <Flow blocks={group} />
  </div>
{/each}
