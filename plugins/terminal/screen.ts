import { SerializeAddon } from '@xterm/addon-serialize'
import headless, { type Terminal } from '@xterm/headless'
import type { TerminalSize } from '../../gateway/api.ts'

const SCROLLBACK = 1000
const CSI = '\x1b['

/** What xterm.js knows, but neither saves nor makes public. */
interface Core {
  buffer: { scrollTop: number; scrollBottom: number }
  coreService: { isCursorHidden: boolean }
  coreMouseService: { activeEncoding: string }
}

/** A terminal's screen, kept in the gateway so that any device can be shown it at any time. */
export class Screen {
  readonly terminal: Terminal
  private readonly serializer = new SerializeAddon()

  constructor({ cols, rows }: TerminalSize) {
    const options = { scrollback: SCROLLBACK, allowProposedApi: true, logLevel: 'off' } as const
    this.terminal = new headless.Terminal({ cols, rows, ...options })
    this.terminal.loadAddon(this.serializer)
  }

  get size(): TerminalSize {
    return { cols: this.terminal.cols, rows: this.terminal.rows }
  }

  /** The codes that bring a blank terminal of this size to the same state. */
  save(): string {
    const { rows, buffer, modes } = this.terminal
    const core = (this.terminal as Terminal & { _core: Core })._core
    const { scrollTop, scrollBottom } = core.buffer
    const { cursorX, cursorY } = buffer.active
    const row = cursorY + 1 - (modes.originMode ? scrollTop : 0)
    const region = `${CSI}${scrollTop + 1};${scrollBottom + 1}r${CSI}${row};${cursorX + 1}H`
    return [
      this.serializer.serialize(),
      scrollTop > 0 || scrollBottom < rows - 1 ? region : '',
      core.coreService.isCursorHidden ? `${CSI}?25l` : '',
      core.coreMouseService.activeEncoding === 'SGR' ? `${CSI}?1006h` : '',
    ].join('')
  }
}
