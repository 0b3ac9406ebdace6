// OpenAI's Chat Completions API, with the tools of OpenCode.
import { textsOf } from './server.js'

export const completionsApi = {
  path: /^\/v1\/chat\/completions$/,
  keyHeader: 'authorization',
  tools: {
    run: (command) => ['bash', { command, description: 'Harmless' }],
    read: (filePath) => ['read', { filePath }],
    write: (filePath, content) => ['write', { filePath, content }],
    send: (path) => ['postern_send_file', { path }],
  },
  read: ({ messages, tools }) => ({
    prompts: messages.filter(({ role }) => role === 'user').flatMap(textsOf),
    result: messages.at(-1).role === 'tool' && {},
    hasTools: tools?.length,
  }),
  *events({ id, text, call: [name, input] = [] }) {
    const call = { index: 0, id, function: { name, arguments: JSON.stringify(input) } }
    const delta = name ? { tool_calls: [{ type: 'function', ...call }] } : { content: text }
    yield { id, choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] }
    yield { id, choices: [{ index: 0, delta: {}, finish_reason: name ? 'tool_calls' : 'stop' }] }
  },
}
