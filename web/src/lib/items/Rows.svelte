<script lang="ts">
  import { getFeed } from '../chat/context.ts'
  import type { Row } from '../chat/rows.ts'
  import type { Item, Transcript } from '../gateway.ts'
  import Markdown from '../markdown/Markdown.svelte'
  import Lazy from '../ui/Lazy.svelte'
  import Notice from '../ui/Notice.svelte'
  import Card from './Card.svelte'
  import Diffs from './Diffs.svelte'
  import File from './File.svelte'
  import Plan from './Plan.svelte'
  import Prompt from './Prompt.svelte'
  import Receipt from './Receipt.svelte'
  import Reply from './Reply.svelte'
  import ShellLine from './ShellLine.svelte'
  import Subagent from './Subagent.svelte'
  import Thought from './Thought.svelte'
  import Tool from './Tool.svelte'
  import TurnEnd from './TurnEnd.svelte'
  import Undo from './Undo.svelte'

  interface Props {
    rows: Row[]
    undone: Transcript['undone']
    /** The `seq` of an item to point out. */
    marked?: number
  }

  const { rows, undone, marked }: Props = $props()
  const feed = getFeed()
  const items = $derived(rows.flatMap(({ item }) => item ?? []))
  const receipted = $derived(items.flatMap(({ type, turn }) => (type === 'receipt' ? [turn] : [])))
  const latest = $derived(
    feed.items.findLast((item) => item.type === 'receipt' && !undone[item.turn ?? 0])?.turn,
  )
  const lastEnd = $derived(feed.items.findLast(({ type }) => type === 'turn_end'))
  const parked = $derived(
    items.flatMap((item) =>
      item.type === 'turn_end' && item.outcome === 'parked' ? [item.turn] : [],
    ),
  )
  const undos = $derived(items.filter((item) => item.type === 'undo'))

  /** A redo has no button of its own, and always takes back the undo before it. */
  function isRedone({ seq }: Item): boolean {
    return undos.find((later) => later.seq > seq)?.picks.length === 0
  }
</script>

{#each rows as row (row.key)}
  {const isUndone = $derived(row.turn !== null && Boolean(undone[row.turn]))}
  {@render framed(row, isUndone)}
{/each}

{#snippet framed(row: Row, isUndone: boolean)}
  {const seq = $derived(row.item?.seq)}
  <div class={['stack', { undone: isUndone, marked: seq && seq === marked }]} data-seq={seq}>
    {@render shown(row, isUndone)}
  </div>
{/snippet}

{#snippet shown({ item, children }: Row, isUndone: boolean)}
  {#if !item || children.length}
    <Subagent tool={item?.type === 'tool' ? item.tool : undefined}>
      {#each children as child (child.key)}{@render framed(child, isUndone)}{/each}
    </Subagent>
  {:else if item.type === 'prompt' || item.type === 'command'}
    <Prompt prompt={item} undone={isUndone} />
  {:else if item.type === 'text'}
    <Markdown text={item.text} />
  {:else if item.type === 'thought'}
    <Thought text={item.text} />
  {:else if item.type === 'tool'}
    <Tool tool={item.tool} parked={parked.includes(item.turn)} />
  {:else if item.type === 'shell'}
    <ShellLine tool={item.tool} />
  {:else if item.type === 'plan'}
    <Plan steps={item.steps} />
  {:else if item.type === 'card'}
    <Card card={item.card} />
  {:else if item.type === 'notice'}
    <Notice level={item.level} text={item.text} />
  {:else if item.type === 'file'}
    <File file={item} />
  {:else if item.type === 'widget'}
    <Lazy load={() => import('../widgets/Widget.svelte')} props={{ widget: item.widget }} />
  {:else if item.type === 'reply'}
    <Reply reply={item} />
  {:else if item.type === 'turn_end'}
    <TurnEnd
      end={item}
      receipted={receipted.includes(item.turn)}
      undone={isUndone}
      latest={item.seq === lastEnd?.seq}
    />
  {:else if item.type === 'receipt'}
    <Receipt receipt={item.receipt} undone={isUndone} latest={item.turn === latest} />
  {:else if item.type === 'diff'}
    <Diffs shown={item} />
  {:else if item.type === 'undo'}
    <Undo undo={item} redone={isRedone(item)} />
  {/if}
{/snippet}

<style>
  div {
    scroll-margin: 1rem;
  }

  .marked {
    border-radius: 4px;
    outline: 2px solid var(--attention-line);
    outline-offset: 6px;
  }

  /* Greyed and not faded, so that it can still be read. */
  .undone {
    --ink: var(--muted);
    --raised: var(--page);
    color: var(--muted);
    filter: grayscale(1);
  }
</style>
