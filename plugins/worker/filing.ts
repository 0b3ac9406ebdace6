// Issues that the agent has proposed.
import { z } from 'zod'
import {
  digest,
  harmless,
  harmlessLine,
  oneLine,
  type Issue,
  type Words,
} from '../../gateway/api.ts'
import type { Run } from './run.ts'
import { marked, markerOf } from './site.ts'

const proposals = z.array(z.object({ title: z.string().trim().min(1), text: z.string() }))

export interface Filing {
  label: string
  /** Two issues with the same title are one, within this. */
  scope: string
  /** Our own words, which come first. */
  preface: string
  milestone?: number
}

/** The list in an answer's last code block, or in the whole answer. Nothing if there is none. */
export function proposedIn(answer: string): Words[] | undefined {
  const block = answer.split(/^ *```+\w*[ \r]*$/m).at(-2)
  try {
    return proposals.parse(JSON.parse(block ?? answer))
  } catch {
    return undefined
  }
}

/** What this account has filed under a label, open or closed. */
async function filedUnder({ site, repo }: Run, label: string): Promise<Issue[]> {
  const [me, issues] = [await site.me(), await repo.issues.list({ label, state: 'all' })]
  return issues.filter(({ author }) => author === me)
}

/** Files each unless it has been, and returns their numbers. None gets the label that starts work. */
export async function file(run: Run, all: Words[], filing: Filing): Promise<number[]> {
  const { label, scope, preface, milestone } = filing
  const numbers = new Set<number>()
  for (const { title, text } of all) {
    const gist = title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '')
    const key = `filed:${digest(`${scope} ${gist}`).slice(0, 16)}`
    const number = await run.step(key, async () => {
      const found = (await filedUnder(run, label)).find((issue) => markerOf(issue.text) === key)
      run.signal.throwIfAborted()
      const words = {
        title: harmlessLine(oneLine(title, 200)),
        text: marked(key, `${preface}\n\n${harmless(text)}`),
      }
      return (found ?? (await run.repo.issues.create({ ...words, labels: [label], milestone })))
        .number
    })
    numbers.add(number)
  }
  return [...numbers]
}
