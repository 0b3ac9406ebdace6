// How the `postern` command reaches the running gateway. The socket's folder decides who may.
import { once } from 'node:events'
import { chmodSync, rmSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { text } from 'node:stream/consumers'
import { Refusal } from '../errors.ts'
import type { StateFolder } from '../store/state-folder.ts'

/** Answers each connection's one word with one text. Returns a function that stops serving. */
export async function serveControl(
  state: StateFolder,
  answers: Record<string, (() => string) | undefined>,
): Promise<() => void> {
  rmSync(state.socket, { force: true })
  const server = createServer((socket) => {
    socket.on('error', () => socket.destroy())
    socket.once('data', (word) => socket.end(answers[word.toString()]?.() ?? ''))
  })
  await once(server.listen(state.socket), 'listening')
  chmodSync(state.socket, 0o666)
  return () => server.close()
}

export async function askGateway(state: StateFolder, word: string): Promise<string> {
  try {
    process.chdir(state.path)
    const socket = connect(state.socket)
    socket.write(word)
    return await text(socket)
  } catch (error) {
    const denied = (error as NodeJS.ErrnoException).code === 'EACCES'
    const message = denied
      ? `This user may not reach the Postern on ${state.path}.`
      : `No Postern is running on ${state.path}. Start it, or set POSTERN_HOME to its state folder.`
    throw new Refusal('unavailable', message)
  }
}
