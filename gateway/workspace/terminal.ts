import { Readable, Writable } from 'node:stream'
import { fileURLToPath } from 'node:url'
import type { Launch } from './confine/confinement.ts'
import type { TerminalSize } from './contract.ts'
import { startOnPipes, type Started } from './pipes.ts'

/** Wide, so that no address is wrapped. */
const DEFAULT_SIZE = { cols: 500, rows: 50 }
/** The program waits beyond this, which is far less than pipes hold: Ctrl+C must wait it out. */
const UNREAD_BYTES = 8192
/** Input for a program that reads none is dropped beyond this. */
const UNWRITTEN_BYTES = 4 * 1024 * 1024

/** What the holder is told, one to a line. */
type Order = { input: string } | { size: TerminalSize } | { read: number }

// node-pty's own write would queue without limit, and spin while the terminal is full.
const HOLDER = `
  const fs = require('node:fs')
  const { library, argv: [command, ...args], options, group } = JSON.parse(process.env.LAUNCH)
  const terminal = require(library).spawn(command, args, options)
  if (group) {
    fs.chownSync(terminal.ptsName, -1, group)
    fs.chmodSync(terminal.ptsName, 0o660)
  }
  let unread = 0, unwritten = Buffer.alloc(0), retry
  function write() {
    clearTimeout(retry)
    try { unwritten = unwritten.subarray(fs.writeSync(terminal.fd, unwritten)) } catch {}
    if (unwritten.length) retry = setTimeout(write, 2)
  }
  terminal.onData((text) => {
    process.stdout.write(text)
    if ((unread += Buffer.byteLength(text)) > ${UNREAD_BYTES}) terminal.pause()
  })
  require('node:readline').createInterface(process.stdin).on('line', (line) => {
    const { input, size, read } = JSON.parse(line)
    if (read && (unread -= read) <= ${UNREAD_BYTES}) terminal.resume()
    if (size) try { terminal.resize(size.cols, size.rows) } catch {}
    if (!input || unwritten.length > ${UNWRITTEN_BYTES}) return
    unwritten = Buffer.concat([unwritten, Buffer.from(input, 'base64')])
    write()
  }).on('close', () => process.exit(129))
  terminal.onExit(({ exitCode, signal }) => {
    process.stdout.write('', () => process.exit(signal ? 128 + signal : exitCode))
  })`

/**
 * Starts a process on a terminal, which a small process of its own holds. node-pty does not mark a
 * terminal close-on-exec, so one that the gateway held would pass to every workspace's programs.
 * A program of another user needs `group` to open its own terminal, as `/dev/stderr` does.
 */
export function startOnTerminal(
  { argv, cwd }: Launch,
  env: NodeJS.ProcessEnv,
  { size = DEFAULT_SIZE, group }: { size?: TerminalSize; group?: number },
): Started {
  const library = fileURLToPath(import.meta.resolve('node-pty'))
  // The holder has the gateway's rights, so it takes neither the workspace's folder nor its HOME.
  const options = { cwd, env, cols: size.cols, rows: size.rows }
  const LAUNCH = JSON.stringify({ library, argv, options, group })
  const node = [process.execPath, '--max-semi-space-size=1', '-e', HOLDER]
  const holder = startOnPipes({ argv: node, cwd: '/' }, { LAUNCH })
  const tell = (order: Order, done?: () => void): void =>
    void holder.stdin.write(`${JSON.stringify(order)}\n`, done)

  async function* output(): AsyncGenerator<Buffer> {
    for await (const chunk of holder.stdout as AsyncIterable<Buffer>) {
      yield chunk
      tell({ read: chunk.length })
    }
  }
  return {
    ...holder,
    stdin: new Writable({
      write: (bytes: Buffer, _, done) => tell({ input: bytes.toString('base64') }, () => done()),
    }),
    stdout: Readable.from(output(), { objectMode: false, highWaterMark: 1 }),
    resize: (size) => tell({ size }),
  }
}
