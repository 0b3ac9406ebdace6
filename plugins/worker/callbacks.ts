import { messageOf, oneLine, shell } from '../../gateway/api.ts'
import type { Run } from './run.ts'
import type { Job } from './store.ts'

const PATIENCE_MS = 60_000

/** Tells the operator's commands and addresses how a task came out. None of them can change that. */
export async function callBack(run: Run, result: 'success' | 'failure', job: Job): Promise<void> {
  const { host, site, task } = run

  const { kind, number, title, url, state, note, branch, pull, usage } = job
  const context = {
    version: 1,
    id: task.id,
    result,
    task: task.kind,
    repo: site.name,
    subject: { kind, number, title, url },
    state,
    note,
    branch,
    pull,
    chat: task.chat,
    usage,
  }
  const json = JSON.stringify(context, (_, value: unknown) =>
    typeof value === 'string' ? host.mask(value) : value,
  )
  for (const [at, { on, run: target }] of site.settings.callbacks.entries()) {
    if (on !== result && on !== 'always') continue
    await run.step(`callback:${at}`, () =>
      call(run, target, json).catch((error: unknown) => {
        const cause = oneLine(messageOf(error), 300)
        if (!run.signal.aborted)
          host.log.warn(`Callback ${at + 1} of ${site.name} failed: ${cause}`)
      }),
    )
  }
}

async function call({ host, signal: stop }: Run, target: string, json: string): Promise<void> {
  const signal = AbortSignal.any([stop, AbortSignal.timeout(PATIENCE_MS)])
  if (/^https?:\/\//i.test(target)) {
    const headers = { 'content-type': 'application/json' }
    const response = await host.fetch(target, { method: 'POST', headers, body: json, signal })
    await response.body?.cancel()
    if (!response.ok) throw new Error(`It answered with status ${response.status}.`)
  } else {
    const { code, stderr } = await host.backstage().run(shell(target), { input: json, signal })
    if (code !== 0) throw new Error(`It ended with code ${code}. ${stderr}`)
  }
}
