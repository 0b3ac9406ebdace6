// Reads a script as a flat list of simple commands. Tree-sitter misreads some scripts without
// reporting an error, so only listed kinds of node are trusted, and so is no gap between them.
import type { Node, Parser } from 'web-tree-sitter'
import { cite } from '../checks.ts'
import { TooMuch } from '../files.ts'
import { readWord, type Word } from './words.ts'

const MAX_DEPTH = 300
const PARSE_MS = 500

export interface Command {
  /** The operator that joins it to the command before. It is `;` unless that is all there is. */
  after: '&&' | '||' | '|' | ';'
  /** The names of the variables that are set for it. */
  variables: string[]
  words: Word[]
  redirects: { capability: 'read' | 'write'; target: Word }[]
}

export interface Script {
  commands: Command[]
  /** Why the commands may not be all that it runs. Each ends "It asks because". */
  unclear: string[]
  /** The words and here-documents within whatever is not understood. */
  strays: Word[]
}

const GROUPS = new Set(['program', 'list', 'pipeline', 'redirected_statement', 'subshell'])
const OPERATORS = new Set(['&&', '||', '|', ';', '(', ')'])
const PLAIN_WORDS = new Set(['word', 'number', 'string', 'raw_string', 'concatenation'])
const OTHER_WORDS = new Set(['command_name', 'variable_assignment', 'test_operator', '[', '!', ']'])
/** To a shell this is a command like any other, but tree-sitter reads it as an expression. */
const FILE_TEST = /^\[ (! )?-\w [\w./-]+ \]$/
const NAMES: Record<string, string | undefined> = {
  '&': 'a background job',
  heredoc_redirect: 'a here-document',
  variable_assignment: 'a variable',
  declaration_command: 'a variable',
  function_definition: 'a function',
  for_statement: 'a loop',
  while_statement: 'a loop',
}
/** Spaces, and line continuations that follow a space. */
const WITHIN_A_LINE = /^([ \t]+(\\\n[ \t]*)*)?$/

export function readScript(parser: Parser, source: string): Script {
  const deadline = performance.now() + PARSE_MS
  const tree = parser.parse(source, null, { progressCallback: () => performance.now() > deadline })
  if (!tree) {
    parser.reset()
    throw new TooMuch('it takes too long to read')
  }
  try {
    return new Reader(source).read(tree.rootNode)
  } finally {
    tree.delete()
  }
}

function leaves(node: Node): Node[] {
  return node.childCount ? node.children.flatMap(leaves) : [node]
}

class Reader {
  private readonly script: Script = { commands: [], unclear: [], strays: [] }
  /** Where the last thing that was understood ends. */
  private end = 0
  /** The command that further words and redirections would belong to. */
  private open?: Command
  private operators: string[] = []

  constructor(private readonly source: string) {}

  read(root: Node): Script {
    if (root.hasError) this.doubt('it is not a well-formed command')
    // Tree-sitter takes some of these for spaces, and a shell does not.
    if (/[^\P{Cc}\t\n]/u.test(this.source)) this.doubt('it holds a control character')
    this.visit(root, 0)
    this.reach(this.source.length, this.source.length, 'apart')
    return this.script
  }

  private visit(node: Node, depth: number): void {
    if (depth > MAX_DEPTH) throw new TooMuch('it is nested too deeply')
    const { type } = node
    if (GROUPS.has(type)) for (const child of node.children) this.visit(child, depth + 1)
    else if (type === 'command') this.command(node, node.children, depth)
    else if (type === 'test_command' && FILE_TEST.test(node.text))
      this.command(node, leaves(node), depth)
    else if (type === 'file_redirect') this.redirect(node, depth)
    else if (OPERATORS.has(type)) this.operator(node)
    else if (type === 'comment') this.comment(node)
    else {
      this.doubt(`it uses ${NAMES[type] ?? cite(node.text)}`)
      this.search(node, depth)
      this.end = node.endIndex
    }
  }

  private command(node: Node, parts: Node[], depth: number): void {
    // Only a new line can end a command without an operator.
    const gap = this.source.slice(this.end, node.startIndex)
    if (this.open && !/(^|[^\\])\n/.test(gap)) this.doubt('it is not clear where a command ends')
    this.reach(node.startIndex, node.startIndex, 'apart')
    const [only, ...more] = this.operators.filter((operator) => operator !== '(')
    const after = !more.length && (only === '&&' || only === '||' || only === '|') ? only : ';'
    const command: Command = { after, variables: [], words: [], redirects: [] }
    this.script.commands.push(command)
    this.operators = []

    for (const [at, child] of parts.entries()) {
      this.open = command
      if (child.type === 'file_redirect') this.redirect(child, depth)
      else if (child.type === 'variable_assignment') {
        command.variables.push(this.word(child, at > 0, depth).text.replace(/=[^]*/, ''))
      } else if (child.type === 'herestring_redirect') this.visit(child, depth + 1)
      else command.words.push(this.word(child, at > 0, depth))
    }
    this.open = command
  }

  private redirect(node: Node, depth: number): void {
    const command = this.open ?? { after: ';', variables: [], words: [], redirects: [] }
    if (!this.open) {
      this.doubt('it redirects something other than one command')
      this.script.commands.push(command)
    }
    const [target, ...words] = node.childrenForFieldName('destination')
    const sign = this.source.slice(node.startIndex, target?.startIndex ?? node.endIndex)
    const [, operator] = /^(?:[12](?=>))?(<|>|>>|>&|&>|&>>)[ \t]*$/.exec(sign) ?? []
    // A digit that touches the word before it is part of that word.
    const needsSpace = /^\d/.test(sign) && command.words.length > 0
    this.reach(node.startIndex, node.startIndex + sign.length, needsSpace ? 'spaced' : 'inline')
    if (!operator || words.length) this.doubt(`it uses the redirection ${cite(node.text)}`)
    // To dash, `&>` sends all that is before it to the background, with any `cd` in that.
    if (operator?.startsWith('&')) this.operators.push(';')
    if (!target) return

    const word = this.word(target, false, depth)
    const isStream = operator === '>&' && /^[12]$/.test(word.text)
    if (operator === '<') command.redirects.push({ capability: 'read', target: word })
    else if (!isStream && word.text !== '/dev/null') {
      command.redirects.push({ capability: 'write', target: word })
    }
    // Tree-sitter gives the words after a redirection to it. They are the command's.
    command.words.push(...words.map((extra) => this.word(extra, true, depth)))
  }

  private word(node: Node, needsSpace: boolean, depth: number): Word {
    this.reach(node.startIndex, node.endIndex, needsSpace ? 'spaced' : 'inline')
    const source = this.source.slice(node.startIndex, node.endIndex)
    const word = readWord(source)
    const { type } = node
    word.dynamic ||= !PLAIN_WORDS.has(type) && !OTHER_WORDS.has(type)
    if (word.dynamic) {
      this.doubt(`the shell would expand ${cite(source)}`)
      this.search(node, depth)
    }
    return word
  }

  private operator(node: Node): void {
    this.reach(node.startIndex, node.endIndex, /[()]/.test(node.type) ? 'apart' : 'inline')
    // To a shell, `((` begins arithmetic.
    if (this.source.startsWith('((', node.startIndex)) this.doubt('it uses arithmetic')
    this.operators.push(node.type)
    this.open = undefined
  }

  private comment(node: Node): void {
    if (!/^$|(^|[^\\])[ \t\n]$/.test(this.source.slice(0, node.startIndex).slice(-2))) {
      this.doubt('it is not clear where a comment begins')
    }
    this.reach(node.startIndex, node.endIndex, 'apart')
  }

  /** Finds the commands within something that is not understood, since rules still apply to them. */
  private search(node: Node, depth: number): void {
    if (depth > MAX_DEPTH) throw new TooMuch('it is nested too deeply')
    if (node.type === 'heredoc_body') this.script.strays.push({ text: node.text, dynamic: true })
    else if (PLAIN_WORDS.has(node.type)) this.script.strays.push(readWord(node.text))
    const { end, open } = this
    for (const child of node.namedChildren) {
      const { type } = child
      if (GROUPS.has(type) || type === 'command' || type === 'file_redirect') {
        this.open = undefined
        this.operators = [';']
        this.visit(child, depth + 1)
        this.operators = [';']
      } else this.search(child, depth + 1)
    }
    Object.assign(this, { end, open })
  }

  /** Moves past a token, if only what may lie between two tokens comes before it. */
  private reach(start: number, end: number, place: 'spaced' | 'inline' | 'apart'): void {
    const gap = this.source.slice(this.end, start)
    const isClear =
      place === 'apart'
        ? /^[ \t\n]*$/.test(gap.replace(/[ \t]\\\n/g, ' '))
        : WITHIN_A_LINE.test(gap) && (gap !== '' || place === 'inline')
    if (!isClear || start < this.end) this.doubt('it is not clear where a word ends')
    this.end = end
  }

  private doubt(why: string): void {
    this.script.unclear.push(why)
  }
}
