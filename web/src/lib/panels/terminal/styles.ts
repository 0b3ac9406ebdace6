// xterm.js writes style elements and attributes, which the page's policy forbids. The same rules
// are allowed when a script sets them through the CSS object model, so they are sent that way.
import type { Terminal } from '@xterm/xterm'

/** Opens a terminal in an element. Returns a function that takes its styles off the page. */
export function openStyled(terminal: Terminal, parent: HTMLElement): () => void {
  const sheets: CSSStyleSheet[] = []
  const create = document.createElement.bind(document)

  function createElement(name: string): HTMLElement {
    if (name === 'span') return Object.assign(create(name), { setAttribute })
    if (name !== 'style') return create(name)
    const sheet = new CSSStyleSheet()
    sheets.push(sheet)
    document.adoptedStyleSheets.push(sheet)
    return Object.defineProperty(create('template'), 'textContent', {
      set: (rules: string) => sheet.replaceSync(rules),
    })
  }

  terminal.options.documentOverride = new Proxy(document, {
    get(target, key) {
      const value: unknown = key === 'createElement' ? createElement : Reflect.get(target, key)
      return typeof value === 'function' ? (value.bind(target) as unknown) : value
    },
  })
  // Its scroll bar takes no notice of that option, but is made during this call.
  Object.assign(document, { createElement })
  try {
    terminal.open(parent)
  } finally {
    Reflect.deleteProperty(document, 'createElement')
  }
  return () => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter(
      (each) => !sheets.includes(each),
    )
  }
}

function setAttribute(this: HTMLElement, name: string, value: string): void {
  if (name === 'style') this.style.cssText = value
  else Element.prototype.setAttribute.call(this, name, value)
}
