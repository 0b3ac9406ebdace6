// The keeper: a confined program that does jobs on a workspace's checkpoints, one to a line. This
// folder imports nothing of the gateway's but types, so that it is built apart and starts quickly.
import { writeFileSync } from 'node:fs'
import { changes, diffs, patch, versions } from './compare.ts'
import { needsPruning, pin, prune } from './history.ts'
import { hasInput, readLine } from './input.ts'
import { plan } from './plan.ts'
import { restore } from './restore.ts'
import { PastLimit } from './scan.ts'
import { addPaths, clearScratch } from './store.ts'
import { take, type TakeRequest } from './take.ts'

const jobs = {
  take: async (request: TakeRequest) => ({
    id: await take(request),
    needsPruning: needsPruning(request.limits),
  }),
  prune,
  pin,
  changes,
  versions,
  diffs,
  patch,
  plan,
  restore,
  noteAside: ({ paths }: { paths: string[] }) => addPaths('aside', paths),
}

export type Jobs = typeof jobs
export type Answer<Result> = { result: Result } | { problem: string; pastLimit: boolean }

/** Where this program is, built or not. */
export const FILE = import.meta.filename

async function answer(folder: string, job: keyof Jobs, request: never): Promise<Answer<unknown>> {
  try {
    // It may have been replaced since the last job.
    process.chdir(folder)
    if (job !== 'restore') clearScratch()
    return { result: (await jobs[job](request)) ?? null }
  } catch (error) {
    return { problem: (error as Error).message, pastLimit: error instanceof PastLimit }
  }
}

if (process.argv[1] === FILE) {
  const folder = process.cwd()
  while (hasInput()) {
    const { job, request } = JSON.parse(readLine()) as { job: keyof Jobs; request: never }
    writeFileSync(1, `${JSON.stringify(await answer(folder, job, request))}\n`)
    // The rest of its input is the files' contents.
    if (job === 'restore') break
  }
}
