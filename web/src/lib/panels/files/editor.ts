import { defaultKeymap, history, historyKeymap, isolateHistory } from '@codemirror/commands'
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  LanguageDescription,
  syntaxHighlighting,
} from '@codemirror/language'
import { languages } from '@codemirror/language-data'
import { diff, unifiedMergeView } from '@codemirror/merge'
import { openSearchPanel, search, searchKeymap } from '@codemirror/search'
import { Compartment, StateEffect, Transaction } from '@codemirror/state'
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from '@codemirror/view'
import { tags } from '@lezer/highlight'

const DIFF = { scanLimit: 5000, timeout: 200 }

const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.tagName], color: 'var(--code-keyword)' },
  { tag: [tags.string, tags.regexp, tags.link, tags.inserted], color: 'var(--accent)' },
  { tag: [tags.number, tags.bool, tags.atom, tags.typeName], color: 'var(--attention)' },
  { tag: [tags.comment, tags.meta], color: 'var(--muted)' },
  { tag: [tags.invalid, tags.deleted], color: 'var(--danger)' },
  { tag: [tags.heading, tags.strong], fontWeight: '700' },
  {
    tag: [tags.function(tags.variableName), tags.function(tags.propertyName), tags.attributeName],
    color: 'var(--code-function)',
  },
])

const CONTROL = {
  minHeight: '1.75rem',
  padding: '0 0.5rem',
  border: '1px solid var(--line)',
  borderRadius: '6px',
  background: 'var(--raised)',
  color: 'var(--ink)',
  font: 'var(--small) var(--sans)',
}

const THEME = EditorView.theme({
  '&': { height: '100%', fontSize: 'var(--editor-size)' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '1.55', fontVariantLigatures: 'none' },
  '.cm-content': { caretColor: 'var(--ink)' },
  '.cm-gutters': { border: '0', background: 'var(--page)', color: 'var(--muted)' },
  '.cm-lineNumbers .cm-gutterElement': { paddingInline: '0.75rem 0.5rem', cursor: 'pointer' },
  '.cm-activeLine, .cm-activeLineGutter': { background: 'var(--accent-soft)' },
  '.cm-specialChar': { color: 'var(--danger)' },
  '.cm-searchMatch': {
    background: 'var(--attention-soft)',
    outline: '1px solid var(--attention-line)',
  },
  '.cm-panels': { borderColor: 'var(--line)', background: 'var(--sunken)', color: 'var(--ink)' },
  '.cm-textfield, .cm-button, .cm-deletedChunk .cm-chunkButtons button': CONTROL,
  '.cm-textfield': { fontSize: 'var(--editor-size)' },
  '.cm-panel.cm-search [name=close]': { color: 'inherit', fontSize: '1.25rem' },
  '&.cm-merge-b .cm-changedLine': { background: 'var(--added)' },
  '.cm-deletedChunk': { background: 'var(--danger-soft)' },
  '.cm-collapsedLines': { background: 'var(--sunken)', color: 'var(--muted)' },
  // Few fonts have the sign that it puts there.
  '.cm-collapsedLines::before, .cm-collapsedLines::after': { display: 'none' },
})

interface Options {
  name: string
  text: string
  typed(text: string): void
  chooseLine(line: number): void
}

/** CodeMirror, in a shadow root: only there does it add its styles in a way that the page allows. */
export class Editor {
  private readonly view: EditorView
  private readonly comparison = new Compartment()

  constructor(host: HTMLElement, options: Options) {
    const { name, text } = options
    const root = host.attachShadow({ mode: 'open' })
    this.view = new EditorView({
      root,
      parent: root,
      doc: text,
      extensions: [
        THEME,
        lineNumbers({
          domEventHandlers: {
            click(view, { from }) {
              options.chooseLine(view.state.doc.lineAt(from).number)
              return true
            },
          },
        }),
        highlightActiveLine(),
        highlightActiveLineGutter(),
        highlightSpecialChars(),
        syntaxHighlighting(COLOURS),
        history(),
        search({ top: true }),
        bracketMatching(),
        indentOnInput(),
        indentUnit.of(/^(\t| {4}| {2})(?=\S)/m.exec(text)?.[0] ?? '  '),
        keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
        this.comparison.of([]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': `Text of ${name}`, tabindex: '0' }),
        EditorView.updateListener.of(({ transactions, state }) => {
          if (transactions.some((each) => each.docChanged && !each.annotation(Transaction.remote)))
            options.typed(state.doc.toString())
        }),
      ],
    })
    // A key that the editor has used is not also one of the app's shortcuts.
    root.addEventListener('keydown', (event) => event.defaultPrevented && event.stopPropagation())
    LanguageDescription.matchFilename(languages, name.replace(/\.svelte$/, '.html'))
      ?.load()
      .then((language) => this.view.dispatch({ effects: StateEffect.appendConfig.of(language) }))
      // It then stays plain.
      .catch(() => undefined)
  }

  /** Changes only what differs, so that the reader keeps their place. */
  show(text: string): void {
    const before = this.view.state.doc.toString()
    if (before === text) return
    const changes = diff(before, text, DIFF).map(({ fromA, toA, fromB, toB }) => ({
      from: fromA,
      to: toA,
      insert: text.slice(fromB, toB),
    }))
    const annotations = [Transaction.remote.of(true), isolateHistory.of('full')]
    this.view.dispatch({ changes, annotations })
  }

  compare(original?: string): void {
    // The view keeps its first original unless it is taken away in between.
    this.view.dispatch({ effects: this.comparison.reconfigure([]) })
    if (original === undefined) return
    const merge = unifiedMergeView({
      original,
      diffConfig: DIFF,
      collapseUnchanged: {},
      mergeControls(kind, onclick) {
        const hidden = kind === 'accept'
        const button = document.createElement('button')
        return Object.assign(button, { textContent: 'Revert', hidden, onclick })
      },
    })
    this.view.dispatch({ effects: this.comparison.reconfigure(merge) })
  }

  goTo(line: number): void {
    const { doc } = this.view.state
    const anchor = doc.line(Math.min(line, doc.lines)).from
    const effects = EditorView.scrollIntoView(anchor, { y: 'center' })
    this.view.dispatch({ selection: { anchor }, effects })
  }

  find(): void {
    openSearchPanel(this.view)
  }

  destroy(): void {
    this.view.destroy()
  }
}
