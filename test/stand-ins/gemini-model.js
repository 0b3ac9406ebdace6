// A loopback stand-in for Gemini's model API, for the real gemini-cli to talk to. It answers by
// what the last prompt says: `run <command>`, `write <path> <text>`, `send <path>`,
// `call <tool> <json>`, or anything else, to which it repeats the earlier prompts that it was sent.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

export const GEMINI_KEY = 'stand-in-key'

export async function startGeminiModel() {
  const server = createServer((request, response) => {
    if (request.headers['x-goog-api-key'] !== GEMINI_KEY) return response.writeHead(403).end()
    if (!/^\/v1beta\/models\/[\w.-]+:streamGenerateContent/.test(request.url)) {
      return response.writeHead(404).end()
    }
    void json(request).then(({ contents }) => {
      response.writeHead(200, { 'content-type': 'text/event-stream' })
      const candidates = [
        { content: { role: 'model', parts: [answer(contents)] }, finishReason: 'STOP' },
      ]
      response.end(`data: ${JSON.stringify({ candidates })}\n\n`)
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close() }
}

function answer(contents) {
  const parts = contents.filter(({ role }) => role === 'user').flatMap((content) => content.parts)
  const result = parts.at(-1).functionResponse
  if (result) return { text: result.response.error ? 'It was not done.' : 'It is done.' }

  const prompts = parts.map(({ text }) => text).filter((text) => text && !text.startsWith('<'))
  const [, command] = /^run (.*)/s.exec(prompts.at(-1)) ?? []
  const [, path, content] = /^write (\S+) (.*)/s.exec(prompts.at(-1)) ?? []
  if (command) {
    return {
      functionCall: { name: 'run_shell_command', args: { command, description: 'Harmless' } },
    }
  }
  const [, name, args] = /^call (\S+) (.*)/s.exec(prompts.at(-1)) ?? []
  if (name) return { functionCall: { name, args: JSON.parse(args) } }
  const [, sent] = /^send (\S+)/.exec(prompts.at(-1)) ?? []
  if (sent) return { functionCall: { name: 'mcp_postern_send_file', args: { path: sent } } }
  if (path) return { functionCall: { name: 'write_file', args: { file_path: path, content } } }
  return { text: `Earlier you said: ${prompts.slice(0, -1).join(' | ')}` }
}
