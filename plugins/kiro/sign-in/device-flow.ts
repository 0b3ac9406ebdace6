import { once } from 'node:events'
import { stripVTControlCharacters } from 'node:util'
import type { Child, Workspace } from '../../../gateway/api.ts'
import { kiroCli } from '../cli.ts'

const LIMIT_MS = 16 * 60_000
/** Kiro does not say which host it missed, and an organisation's own sign-in host is never in the kit. */
const POLICY_HINT =
  ' If the sandbox blocked a host, `sbx policy log` names it and `sbx policy allow network` lets it through.'
const KEPT_CHARS = 8000
/** Identity Center asks even when it has the flags, which it offers as the answers. */
const PROMPTS = ['Enter Start URL', 'Enter Region']
// The start URL is echoed too. The space after the address shows that all of it has arrived.
const ADDRESS = /https:\/\/\S{1,500}user_code=([\w-]+)\S*(?=\s)/

export interface DeviceCode {
  url: string
  code: string
}

/** One run of `kiro-cli login`, on a terminal. */
export class DeviceFlow {
  device?: DeviceCode
  private readonly shown = Promise.withResolvers<DeviceCode>()
  private readonly cancelling = new AbortController()
  private readonly unanswered = new Set(PROMPTS)
  private raw = ''

  get deviceShown(): Promise<DeviceCode> {
    return this.shown.promise
  }

  get cancelled(): boolean {
    return this.cancelling.signal.aborted
  }

  /** What a terminal would show: no colours, and of a spinner only its last frame. */
  get output(): string {
    const lines = stripVTControlCharacters(this.raw).split('\n')
    return lines
      .map((line) => line.split('\r').findLast((part) => part.trim()) ?? '')
      .join('\n')
      .trim()
  }

  cancel(): void {
    this.cancelling.abort()
  }

  /** Resolves once kiro-cli has ended well. */
  async run(bin: string, method: string[], workspace: Workspace): Promise<void> {
    const login = kiroCli({ bin }, workspace, ['login', '--use-device-flow', ...method])
    const child = await workspace.spawn({ ...login, terminal: true })
    child.stdout.setEncoding('utf8').on('data', (text: string) => this.read(text, child))
    const limit = AbortSignal.timeout(LIMIT_MS)
    const stop = (): void => void child.stop(true)
    for (const signal of [limit, this.cancelling.signal]) signal.addEventListener('abort', stop)
    if (this.cancelled) stop()
    const [{ code }] = await Promise.all([child.exited, once(child.stdout, 'close')])
    limit.removeEventListener('abort', stop)
    if (code === 0) return
    if (this.cancelled) throw new Error('The sign-in was cancelled.')
    if (limit.aborted) throw new Error('The code was not confirmed within 16 minutes.')
    const reason = this.output.split('\n').at(-1) || 'Kiro gave no reason.'
    throw new Error(`The sign-in failed: ${reason}${process.env.SANDBOX_NAME ? POLICY_HINT : ''}`)
  }

  private read(text: string, child: Child): void {
    this.raw = (this.raw + text).slice(-KEPT_CHARS)
    if (this.device) return
    const plain = stripVTControlCharacters(this.raw)
    for (const prompt of this.unanswered) {
      if (plain.includes(prompt) && this.unanswered.delete(prompt)) child.stdin.write('\r')
    }
    const [url, code] = ADDRESS.exec(plain) ?? []
    if (url && code) this.shown.resolve((this.device = { url, code }))
  }
}
