// Sending a workspace's files to the people in its chat.
import { z } from 'zod'
import { AGENT, Refusal, type AgentTool, type Command, type Host } from '../../gateway/api.ts'

const input = z.object({
  path: z.string().describe('A file in the workspace, by its path from there'),
})

export function getCommand(host: Host): Command {
  return {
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
  }
}

export function sendFileTool(host: Host): AgentTool<typeof input> {
  return {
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
}
