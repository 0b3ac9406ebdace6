import { resolve } from 'node:path'
import { z } from 'zod'
import {
  AGENT,
  definePlugin,
  messageOf,
  ownerRoutes,
  Refusal,
  type AgentTool,
  type Host,
} from '../../gateway/api.ts'
import { locator } from './place.ts'
import { readingRoutes } from './reading.ts'
import { searchRoute } from './search.ts'
import { writingRoutes } from './writing.ts'

const input = z.object({
  path: z.string().describe('A file in the workspace, by its path from there'),
})

/** The Files panel, and sending a workspace's files to the people in its chat. */
export default definePlugin({
  name: 'files',
  settings: z.object({
    folders: z.array(z.string().startsWith('/', 'expected an absolute path')).default([]),
  }),
  setup(host, { folders }) {
    addPanel(
      host,
      folders.map((folder) => resolve(folder)),
    )
    host.add('command', {
      name: 'get',
      usage: '<path>',
      summary: "Send a file from this chat's workspace",
      run({ args, current, person }) {
        // Phones curl quotes, and agents put paths in backticks.
        const path = args.replace(/^["'`“‘](.*)["'`”’]$/s, '$1')
        if (!path) throw new Refusal('invalid', 'Say which file, as in /get README.md')
        if (!current) throw new Refusal('not_found', 'There is no chat here yet.')
        return host.chats.sendFile(current, path, person)
      },
    })
    const sendFile: AgentTool<typeof input> = {
      name: 'send_file',
      description:
        'Sends a file from the workspace to the people in this chat, who may be on a phone and cannot open it otherwise. At most 50 MB.',
      input,
      // A browser can fetch any file by itself.
      offered: () => host.items('channel').some((channel) => channel.files),
      async run({ path }, chat) {
        const { effect, reason } = await host.policy.test({
          capability: 'read',
          subject: path,
          chat,
          asAgent: true,
        })
        if (effect !== 'allow')
          throw new Refusal('forbidden', `${reason} A person can fetch it with /get.`)
        await host.chats.sendFile(chat, path, AGENT)
        return 'The file is on its way.'
      },
    }
    host.add('tool', sendFile)
  },
})

function addPanel(host: Host, folders: string[]): void {
  const locate = locator(host, folders)
  const routes = [
    ...readingRoutes(locate, folders),
    ...writingRoutes(host, locate),
    searchRoute(locate),
  ]
  for (const route of ownerRoutes('use the Files panel', routes)) host.add('route', route)
  host.add('panel', { name: 'files', label: 'Files' })
  // Each use checks again. This is so that a wrong setting shows at once.
  void host.serving
    .then(() => folders.forEach((folder) => host.granted(folder)))
    .catch((error: unknown) => host.report(messageOf(error)))
}
