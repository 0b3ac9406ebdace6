import { changeLine, receiptLine } from '../undo/words.ts'
import type { Card, ToolCall } from './events.ts'
import type { Journal } from './journal.ts'
import type { Item } from './transcript.ts'

const PROMPT_NOTES: Record<string, string | undefined> = {
  queued: ' (queued)',
  steering: ' (queued)',
  joined: ' (joined the turn)',
  withdrawn: ' (withdrawn before it ran)',
}

/** A whole chat as Markdown. */
export function exportChat(journal: Journal, chat: string, title: string): string {
  const transcript = journal.transcript(chat, 0)
  const blocks = [...transcript.items, ...transcript.waiting].flatMap(blocksOf)
  return `${[`# ${title}`, ...blocks].join('\n\n')}\n`
}

function blocksOf(item: Item): string[] {
  switch (item.type) {
    case 'prompt':
      return [`## ${item.author.name}${PROMPT_NOTES[item.state] ?? ''}`, quote(item.text)]
    case 'command':
      return [`## ${item.author.name}`, quote(item.text)]
    case 'text':
      return item.parent ? ['**Subagent**', quote(item.text)] : [item.text]
    case 'thought':
      return ['**Thinking**', quote(item.text)]
    case 'tool':
    case 'shell':
      return toolBlocks(item.tool)
    case 'plan':
      return [
        item.steps
          .map((step) => `- [${step.status === 'completed' ? 'x' : ' '}] ${step.text}`)
          .join('\n'),
      ]
    case 'card':
      return cardBlocks(item.card)
    case 'file':
      return ['**File sent**', fenced(item.path)]
    case 'widget':
      return [`**Widget: ${item.widget.title}**`, fenced(item.widget.html, 'html')]
    case 'receipt': {
      const { files, check } = item.receipt
      const lines = [files.map(changeLine), check?.report || []].flat()
      return [`**${receiptLine(item.receipt)}**`, fenced(lines.join('\n'))]
    }
    case 'diff':
      return [`**${item.title}**`, ...details(item)]
    case 'undo':
    case 'notice':
    case 'reply':
      return [item.text.includes('\n') ? fenced(item.text) : `_${item.text}_`]
    case 'turn_end': {
      const credits = item.credits ? `, ${item.credits.toFixed(2)} credits` : ''
      const summary = `Turn ${item.outcome} (${Math.ceil(item.ms / 1000)} s${credits}).`
      return [`_${[summary, item.reason ?? []].flat().join(' ')}_`]
    }
  }
}

function toolBlocks(tool: ToolCall): string[] {
  const exit = tool.exitCode === undefined ? '' : `, exit code ${tool.exitCode}`
  const heading = `**${tool.title}** (${tool.status.replace('_', ' ')}${exit})`
  return [heading, ...details(tool), ...(tool.output ? [fenced(tool.output)] : [])]
}

function cardBlocks(card: Card): string[] {
  const verdict = card.verdict ?? `Open: ${card.choices.map(({ label }) => label).join(' / ')}`
  const words = [card.text, card.reason].flatMap((each) => each ?? [])
  return [`**Card: ${card.title}**`, words, details(card), `_${verdict}_`].flat()
}

function details({
  command,
  input,
  paths,
  diffs = [],
}: Pick<ToolCall, 'command' | 'input' | 'paths' | 'diffs'>): string[] {
  return [
    command ? fenced(command, 'sh') : [],
    paths && !diffs.length ? fenced(paths.join('\n')) : [],
    input && !diffs.length ? fenced(input, 'json') : [],
    diffs.map(({ path, patch }) => fenced(`--- ${path}\n+++ ${path}\n${patch}`, 'diff')),
  ].flat()
}

/** The fence is longer than any run of backticks inside, so that the text cannot close it. */
function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}${language}\n${text.replace(/\n$/, '')}\n${fence}`
}

function quote(text: string): string {
  return text.replace(/^/gm, '> ')
}
