import { join } from 'node:path'
import { expect } from 'vitest'
import { startGateway } from './gateway.ts'

/** The Files panel's routes for one chat, and where its workspace is. */
export async function filesOf(gateway, id) {
  const url = (route, query) => `/api/chats/${id}/${route}?${new URLSearchParams(query)}`
  const call = (method, route, query, body) => gateway.call(`${method} ${url(route, query)}`, body)
  await call('GET', 'folder')
  const [, workspace] = /Workspace: (\w+)/.exec(await gateway.chat(id).command('/status'))
  return {
    gateway,
    url,
    folder: join(gateway.state, 'workspaces', workspace, 'work'),
    list: (path) => call('GET', 'folder', { path }),
    open: (path) => call('GET', 'file', { path }),
    committed: (path) => call('POST', 'file/committed', {}, { path }),
    write: (path, text, more) =>
      call('PUT', 'file', { path, bytes: Buffer.byteLength(text), ...more }, Buffer.from(text)),
    makeFolder: (path) => call('POST', 'folder', {}, { path }),
    move: (path, to) => call('PATCH', 'file', {}, { path, to }),
    remove: (path) => call('DELETE', 'file', { path }),
    async search(query) {
      const lines = await (await gateway.fetch(url('matches', query))).text()
      return lines.split('\n').flatMap((line) => (line ? JSON.parse(line) : []))
    },
  }
}

export async function startFiles(env, config) {
  const gateway = await startGateway({ env, config })
  return filesOf(gateway, (await gateway.newChat()).id)
}

/** Makes and saves a file, commits it, and pushes that to the project. */
export async function expectSaveAndPush(gateway) {
  const { id } = await gateway.newChat()
  const files = await filesOf(gateway, id)
  const { version } = await files.write('new/a', 'one')
  expect(await files.write('new/a', 'two', { version })).toMatchObject({ status: 200 })
  const steps = { stage: {}, commit: { message: 'Two' }, push: { branch: 'work' }, fetch: {} }
  for (const [verb, body] of Object.entries(steps))
    expect(await gateway.call(`POST /api/chats/${id}/git/${verb}`, body), verb).toMatchObject({
      status: 200,
    })
  expect(atob((await files.committed('new/a')).content)).toBe('two')
}
