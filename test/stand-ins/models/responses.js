// OpenAI's Responses API, with the tools of Codex.
import { textsOf } from './server.js'

const run = (cmd) => ['exec_command', { cmd }]
const isAdded = (item) => item.role === 'developer' || textsOf(item)[0]?.startsWith('<')

export const responsesApi = {
  path: /^\/v1\/responses$/,
  keyHeader: 'authorization',
  tools: {
    run,
    read: (path) => run(`cat ${path}`),
    write: (path, text) =>
      run(
        `apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${path}\n+${text}\n*** End Patch\nEND`,
      ),
    send: (path) => ['mcp__postern.send_file', { path }],
  },
  read: ({ input, tools }) => ({
    prompts: input.filter(({ role }) => role === 'user').flatMap(textsOf),
    result: input.findLast((item) => !isAdded(item)).type === 'function_call_output' && {},
    hasTools: tools?.length,
  }),
  *events({ id, text, call: [tool, input] = [] }) {
    const [name, namespace] = tool?.split('.').reverse() ?? []
    const item = name
      ? { type: 'function_call', call_id: id, name, namespace, arguments: JSON.stringify(input) }
      : { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text }] }
    yield { type: 'response.created', response: { id } }
    if (!name) {
      yield { type: 'response.output_item.added', item: { ...item, content: [] } }
      yield { type: 'response.output_text.delta', item_id: id, delta: text }
    }
    yield { type: 'response.output_item.done', item }
    yield { type: 'response.completed', response: { id } }
  },
}
