import { FitAddon } from '@xterm/addon-fit'
import { Terminal } from '@xterm/xterm'
import { Stream } from '../../stream.svelte.ts'
import type { Frame, Size } from './api.ts'
import { Keys } from './keys.svelte.ts'
import { openStyled } from './styles.ts'

const [MOST_COLS, MOST_ROWS] = [500, 200]
/** A program's questions. The gateway answers them, or each device would. */
const QUESTIONS = [
  { final: 'c' },
  { prefix: '>', final: 'c' },
  { final: 'n' },
  { prefix: '?', final: 'n' },
  { intermediates: '$', final: 'p' },
  { prefix: '?', intermediates: '$', final: 'p' },
]

export type Arrow = 'A' | 'B' | 'C' | 'D'

/** This device's view of one terminal. Its size is that of the device which last used it. */
export class Shell {
  /** Whether the key bar's Ctrl is down, for the next key. */
  control = $state(false)
  readonly stream: Stream<Frame>
  readonly keys = new Keys((text) => this.stream.send({ type: 'input', text }))
  private readonly fitter = new FitAddon()
  private readonly terminal = new Terminal({
    fontSize: 13,
    minimumContrastRatio: 4.5,
    logLevel: 'off',
  })

  constructor(path: string) {
    this.stream = new Stream({
      path: () => Promise.resolve(path),
      opened: () => Promise.resolve(this.keys.resume()),
      receive: (frame) => this.receive(frame),
    })
  }

  /** Returns a function that ends it. */
  open(element: HTMLElement): () => void {
    const { terminal } = this
    terminal.options.fontFamily = getComputedStyle(element).getPropertyValue('--mono')
    terminal.loadAddon(this.fitter)
    for (const question of QUESTIONS) terminal.parser.registerCsiHandler(question, () => true)
    terminal.attachCustomKeyEventHandler((event) => !this.isBrowsers(event))
    terminal.onData((text) => this.send(text))
    const unstyle = openStyled(terminal, element)
    const resizes = new ResizeObserver(() => this.fit())
    resizes.observe(element)
    const hangUp = this.stream.start()
    return () => {
      hangUp()
      resizes.disconnect()
      terminal.dispose()
      unstyle()
    }
  }

  /** Takes the page's colours as they now are. */
  paint(): void {
    const style = getComputedStyle(document.documentElement)
    const token = (name: string): string => style.getPropertyValue(`--${name}`)
    this.terminal.options.theme = {
      background: token('page'),
      foreground: token('ink'),
      cursor: token('accent'),
      cursorAccent: token('page'),
      selectionBackground: token('attention-line'),
    }
  }

  focus(): void {
    this.terminal.focus()
  }

  press(key: string): void {
    this.terminal.input(key)
  }

  async paste(): Promise<void> {
    this.terminal.paste(await navigator.clipboard.readText())
  }

  pressArrow(arrow: Arrow): void {
    const plain = this.terminal.modes.applicationCursorKeysMode ? 'O' : '['
    this.press(`\x1b${this.control ? '[1;5' : plain}${arrow}`)
  }

  /** Scrolls by whole lines, and returns how many pixels that was. */
  scroll(pixels: number): number {
    const { terminal } = this
    const line = (terminal.element?.clientHeight ?? 0) / terminal.rows
    const lines = line ? Math.trunc(pixels / line) : 0
    terminal.scrollLines(lines)
    return lines * line
  }

  /** Asks for the size that fits here. The terminal takes it once the gateway has. */
  fit(): void {
    const { terminal } = this
    const room = terminal.element?.checkVisibility() && this.fitter.proposeDimensions()
    if (!room || !room.cols || !room.rows) return
    const [cols, rows] = [Math.min(room.cols, MOST_COLS), Math.min(room.rows, MOST_ROWS)]
    if (cols !== terminal.cols || rows !== terminal.rows)
      this.stream.send({ type: 'size', cols, rows })
  }

  private send(typed: string): void {
    const isHeld = this.control && /^[ ?-~]$/.test(typed)
    const text = isHeld
      ? String.fromCharCode(typed === '?' ? 0x7f : typed.charCodeAt(0) & 0x1f)
      : typed
    this.control = false
    this.keys.type(text)
  }

  /** Shift+Tab is the keyboard's way out, and Ctrl+C copies while something is selected. */
  private isBrowsers({ key, ctrlKey, shiftKey }: KeyboardEvent): boolean {
    if (key === 'Tab') return shiftKey
    if (key !== 'c' || !ctrlKey || !this.terminal.hasSelection()) return false
    setTimeout(() => this.terminal.clearSelection())
    return true
  }

  private receive(frame: Frame): void {
    const { terminal, stream } = this
    if (frame.type === 'output') {
      terminal.write(frame.text, () => stream.send({ type: 'drawn', chars: frame.text.length }))
    } else if (frame.type === 'size') {
      this.resize(frame)
    } else if (frame.type === 'screen') {
      const { baseY, viewportY } = terminal.buffer.active
      // A full reset, which leaves the cursor hidden if it was.
      terminal.write('\x1bc\x1b[?25h')
      this.resize(frame)
      terminal.write(frame.text, () => {
        terminal.scrollLines(viewportY - baseY)
        if (document.hasFocus()) this.fit()
      })
    }
  }

  /** After whatever has yet to be drawn at the old size. */
  private resize({ cols, rows }: Size): void {
    this.terminal.write('', () => this.terminal.resize(cols, rows))
  }
}
