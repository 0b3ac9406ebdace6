import { z } from 'zod'
import { AGENT, definePlugin, oneLine, type AgentTool } from '../../gateway/api.ts'
import { frameRoute } from './frame.ts'

const input = z.object({
  title: z.string().trim().min(1).describe('A few words that say what it shows'),
  html: z.string().min(1).max(100_000).describe('A fragment or a whole page'),
})

const DESCRIPTION = [
  'Shows live HTML inline in this chat: a chart, a mock-up, a calculator or a small form.',
  'Styles, scripts and data must be inline, and images data: URLs. It has no network or storage.',
  'It may be 320 px wide, and light or dark. Its height follows its content, so do not use vh.',
  "A script can call postern.offer('text') to offer a message, which the user may then send to you.",
].join(' ')

/** Lets an agent show a page of its own among its words. */
export default definePlugin({
  name: 'widgets',
  settings: z.object({}),
  setup(host) {
    const showWidget: AgentTool<typeof input> = {
      name: 'show_widget',
      description: DESCRIPTION,
      input,
      async run({ title, html }, chat) {
        host.chats.showWidget(chat, { title: oneLine(title, 100), html }, AGENT)
        return 'The widget is shown, and runs once a person starts it. A chat app gets only a link, so also say what matters in words.'
      },
    }
    host.add('tool', showWidget)
    host.add('route', frameRoute)
  },
})
