// A small MCP server. Run as a program it speaks on its standard streams, and needs NOTES_KEY.
import { createInterface } from 'node:readline'

const text = (value) => ({ type: 'text', text: value })
const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {}, prompts: {}, resources: {} },
    serverInfo: { name: 'notes', version: '1' },
  }),
  'tools/list': () => ({
    tools: [{ name: 'whoami', description: 'Says whose notes these are', inputSchema: {} }],
  }),
  'tools/call': (_params, user) => ({ content: [text(`You are ${user}`)] }),
  'prompts/list': () => ({
    prompts: [
      {
        name: 'summarise',
        title: 'Summarise a topic',
        description: 'Asks for a summary of the notes on one topic',
        arguments: [{ name: 'topic', required: true }],
      },
    ],
  }),
  'prompts/get'({ arguments: { topic } = {} }) {
    if (!topic) throw new Error('topic is required')
    return { messages: [{ role: 'user', content: text(`Summarise my notes on ${topic}`) }] }
  },
  'resources/list': () => ({ resources: [{ name: 'Index', uri: 'notes://index' }] }),
  'resources/read': ({ uri }) => ({
    contents: [
      { uri, text: '<b>Two</b> notes' },
      { uri, blob: 'AAAA', mimeType: 'image/png' },
    ],
  }),
}

export function answer({ id, method, params }, user) {
  try {
    return JSON.stringify({ jsonrpc: '2.0', id, result: METHODS[method](params, user) })
  } catch ({ message }) {
    return JSON.stringify({ jsonrpc: '2.0', id, error: { code: -32602, message } })
  }
}

if (import.meta.main) {
  const [, user] = /^key-of-(.+)/.exec(process.env.NOTES_KEY) ?? []
  if (!user) {
    console.error(`The key ${process.env.NOTES_KEY} is not valid`)
    process.exit(1)
  }
  for await (const line of createInterface({ input: process.stdin })) {
    console.log(answer(JSON.parse(line), user))
  }
}
