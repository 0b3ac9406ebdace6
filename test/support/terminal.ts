// A script's view of a terminal: it draws the frames as a browser would.
import { EventEmitter, once } from 'node:events'
import headless from '@xterm/headless'
import { until } from './until.ts'

export async function openTerminal(gateway, chat) {
  const list = `/api/chats/${chat}/terminals`
  const { id } = await gateway.json(list, { cols: 80, rows: 24 })
  const view = await viewTerminal(gateway, `${list}/${id}`)
  await view.sees(/[$#] $/m)
  return view
}

export async function viewTerminal(gateway, path) {
  const view = new View(path, gateway.socket(path))
  await once(view, 'change')
  return view
}

class View extends EventEmitter {
  terminal = new headless.Terminal({ allowProposedApi: true })
  /** Set it to false to be a device that has stalled. */
  confirms = true
  received = ''

  constructor(path, socket) {
    super()
    this.path = path
    this.socket = socket
    this.closed = new Promise((resolve) => socket.on('close', resolve))
    socket.on('error', () => {})
    socket.on('message', (data) => this.draw(JSON.parse(data)))
  }

  draw({ type, text = '', cols, rows }) {
    this.received = (this.received + text).slice(-1e6)
    if (type === 'screen') this.terminal.write('\x1bc')
    if (cols) this.terminal.write('', () => this.terminal.resize(cols, rows))
    this.terminal.write(text, () => {
      if (type === 'output' && this.confirms) this.send({ type: 'drawn', chars: text.length })
      this.emit('change')
    })
  }

  get text() {
    const { active } = this.terminal.buffer
    const line = (_, row) => active.getLine(active.baseY + row).translateToString(true)
    return Array.from({ length: this.terminal.rows }, line).join('\n')
  }

  send(frame) {
    this.socket.send(JSON.stringify(frame))
  }

  type(text) {
    this.send({ type: 'input', text })
  }

  sees(pattern) {
    return until(
      this,
      () => pattern.exec(this.text),
      () => `${pattern} in:\n${this.text}`,
    )
  }

  run(line, pattern) {
    this.type(`${line}\r`)
    return this.sees(pattern)
  }
}

/** What a person expects of any terminal, whatever confines it. */
export async function expectJobControl(view) {
  await view.run(`sh -c 'echo first-$((1+1)); exec sleep 600'`, /first-2/)
  view.type('\x1a')
  await view.sees(/Stopped/)
  await view.run('bg; jobs', /Running/)
  await view.run(`kill %1; sh -c 'echo second-$((1+1)); exec sleep 600'`, /second-2/)
  view.type('\x03')
  await view.run('echo status-$? >/dev/stderr', /status-130/)
  view.send({ type: 'size', cols: 101, rows: 31 })
  await view.run('stty size </dev/tty', /31 101/)
}
