// A chat on a repository, with the git panel's routes and a view of its workspace from outside.
import { execSync } from 'node:child_process'
import { writeFiles } from './gateway.ts'
import { git, repository } from './git.ts'
import { startPuppetGateway, workspaceFolders } from './puppet.ts'

export function commitFiles(folder, files, message = 'Change') {
  writeFiles(folder, files)
  git(folder, 'add', '-A')
  git(folder, 'commit', '-m', message)
}

export async function handleOf(chat) {
  const path = `/api/chats/${chat.id}/git`
  const status = async () => (await chat.client.json(path)).status
  await status()
  const [folder] = workspaceFolders(chat.client)
  return {
    chat,
    folder,
    status,
    sh: (script) => execSync(script, { cwd: folder, encoding: 'latin1' }),
    get: (what, query) => chat.client.call(`GET ${path}/${what}?${new URLSearchParams(query)}`),
    post: (what, body = {}) => chat.client.call(`POST ${path}/${what}`, body),
    paths: async (side) => (await status())[side].files.map((file) => file.path),
  }
}

export async function repositoryChat(files, env = {}) {
  const project = repository(files)
  const gateway = await startPuppetGateway({ POSTERN_PROJECT: project, ...env })
  return { project, gateway, ...(await handleOf(await gateway.newChat())) }
}
