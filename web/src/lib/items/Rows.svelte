<script lang="ts">
  import type { Row } from '../chat/rows.ts'
  import Markdown from '../markdown/Markdown.svelte'
  import Notice from '../ui/Notice.svelte'
  import Card from './Card.svelte'
  import File from './File.svelte'
  import Plan from './Plan.svelte'
  import Prompt from './Prompt.svelte'
  import Reply from './Reply.svelte'
  import Subagent from './Subagent.svelte'
  import Thought from './Thought.svelte'
  import Tool from './Tool.svelte'
  import TurnEnd from './TurnEnd.svelte'

  const { rows }: { rows: Row[] } = $props()
</script>

{@render list(rows)}

{#snippet list(siblings: Row[])}
  {#each siblings as { key, item, children } (key)}
    {#if !item || children.length}
      <Subagent tool={item?.type === 'tool' ? item.tool : undefined}>
        {@render list(children)}
      </Subagent>
    {:else if item.type === 'prompt' || item.type === 'command'}
      <Prompt prompt={item} />
    {:else if item.type === 'text'}
      <Markdown text={item.text} />
    {:else if item.type === 'thought'}
      <Thought text={item.text} />
    {:else if item.type === 'tool'}
      <Tool tool={item.tool} />
    {:else if item.type === 'plan'}
      <Plan steps={item.steps} />
    {:else if item.type === 'card'}
      <Card card={item.card} />
    {:else if item.type === 'notice'}
      <Notice level={item.level} text={item.text} />
    {:else if item.type === 'file'}
      <File file={item} />
    {:else if item.type === 'reply'}
      <Reply reply={item} />
    {:else if item.type === 'turn_end'}
      <TurnEnd end={item} />
    {/if}
  {/each}
{/snippet}
