import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, vi } from 'vitest'
import { Gateway } from '../support/gateway.ts'

/** A line of an issue that tells the scripted agent what to run. See agent/agent.mjs. */
export const on = (kind, command) => `on ${kind}: \`${command}\`\n\n`
export const WRITES = on('work', 'echo one >a.txt; echo Wrote a.txt')

/** A forge tells nobody of a change, so it is asked again and again. */
export const eventually = (check) => vi.waitFor(check, { timeout: 50_000, interval: 200 })

/** Forges count in whole seconds. */
export const nextSecond = () => sleep(1010 - (Date.now() % 1000))

/** A repository, with ways to see it as the bot does and to file an issue for the worker. */
export async function newSite(forge, files) {
  const repo = await forge.newRepo(files)
  const api = await forge.client().repo(repo.path)
  return {
    ...repo,
    api,
    name: `${forge.name}:${repo.path}`,
    issue: (text, { labels = [], by = repo.owner, ...more } = {}) =>
      by.fileIssue({ title: 'Add a', text, labels: [...labels, 'postern'], ...more }),
    async said(thread) {
      const comments = await api.comments.list(thread)
      return comments.filter(({ author }) => author === 'bot').map(({ text }) => text)
    },
  }
}

/** A gateway that works on these sites, not yet started. `settings` are those of each. */
export function newWorker(forge, sites, { settings = {}, common, env, projects } = {}) {
  const perRepo = Object.fromEntries(sites.map(({ name }) => [name, settings]))
  const gateway = new Gateway({
    config: { projects, worker: { pollSeconds: 0.4, perRepo, ...common } },
    env: {
      ...forge.env,
      POSTERN_PLUGINS: join(import.meta.dirname, 'agent'),
      POSTERN_AGENT: 'first',
      POSTERN_WORKER_REPOS: sites.map(({ name }) => name).join(),
      POSTERN_WORKER_AUTHORS: `${forge.name}:owner`,
      ...env,
    },
  })
  return Object.assign(gateway, {
    board: () => gateway.json('/api/worker'),
    /** Waits until a job has these fields. With a `state`, until it is at rest in that. */
    job: (subject, fields, { name: repo } = sites[0]) =>
      eventually(async () => {
        const name = subject.number ? `issue-${subject.number}` : subject
        const { jobs } = await gateway.board()
        const job = jobs.find((each) => each.repo === repo && each.name === name)
        expect(job, JSON.stringify(job)).toMatchObject(fields)
        if (fields.state) expect(job.task, JSON.stringify(job)).toBeUndefined()
        return job
      }),
    /** The prompts that a job's chat was sent. */
    async prompts({ chat: id }) {
      const chat = gateway.chat(id)
      const { seq } = await gateway.json(`/api/chats/${id}`)
      await chat.until(() => chat.events.at(-1)?.seq >= seq)
      return chat.events.filter(({ type }) => type === 'prompt').map(({ text }) => text)
    },
  })
}

export const startWorker = (...given) => newWorker(...given).start()

export const pullOf = ({ pull }) => ({ kind: 'pull', number: pull.number })

/** Waits until a thread has a comment of the bot's that matches. */
export const hears = (site, thread, pattern) =>
  eventually(async () =>
    expect(await site.said(thread)).toContainEqual(expect.stringMatching(pattern)),
  )
