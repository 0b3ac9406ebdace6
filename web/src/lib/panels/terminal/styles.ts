// xterm.js writes style elements and attributes, which the page's policy forbids. The same rules
// are allowed when a script sets them through the CSS object model, so they are sent that way.
// Its option `documentOverride` reaches neither the scroll bar's styles nor the cells'.
import type { Terminal } from '@xterm/xterm'

/** The private part of xterm.js that gives a cell a colour outside the palette. */
interface Inside {
  _core: { _renderService: { _renderer: { value: { _rowFactory: object } } } }
}

/** Opens a terminal in an element. Returns a function that takes its styles off the page. */
export function openStyled(terminal: Terminal, parent: HTMLElement): () => void {
  const sheets: CSSStyleSheet[] = []
  const create = document.createElement.bind(document)

  function createElement(name: string): HTMLElement {
    if (name !== 'style') return create(name)
    const sheet = new CSSStyleSheet()
    sheets.push(sheet)
    document.adoptedStyleSheets.push(sheet)
    return Object.defineProperty(create('template'), 'textContent', {
      set(rules: string) {
        sheet.replaceSync(rules)
      },
    })
  }

  // All of its style elements are made during this one call.
  Object.assign(document, { createElement })
  try {
    terminal.open(parent)
  } finally {
    Reflect.deleteProperty(document, 'createElement')
  }
  Object.assign((terminal as Terminal & Inside)._core._renderService._renderer.value._rowFactory, {
    _addStyle: (cell: HTMLElement, rule: string) => (cell.style.cssText += rule),
  })
  return () => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter(
      (each) => !sheets.includes(each),
    )
  }
}
