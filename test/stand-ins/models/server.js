// A loopback stand-in for a vendor's model API, for a real agent to talk to. It answers by what the
// last prompt says: `run <command>`, `read <path>`, `write <path> <text>`, `send <path>`,
// `call <tool> <json>`, `stall`, or anything else, to which it repeats the earlier prompts.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

/**
 * `api` is one of the files beside this one. Its `read` gives a request's prompts, whether it offers
 * tools, and the `result` of a call if it ends with one. Its `events` yields those of an answer.
 */
export async function startModel(api, key) {
  const requests = []
  async function answer(request, response) {
    if (!api.path.test(request.url)) return response.writeHead(404).end()
    if (request.headers[api.keyHeader]?.replace('Bearer ', '') !== key) {
      return response.writeHead(401).end()
    }
    const body = await json(request)
    requests.push(body)
    const { stalls, ...move } = nextMove(api.read(body), api.tools)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (const event of api.events({ ...move, id: `call_${crypto.randomUUID().slice(0, 8)}` })) {
      const data = JSON.stringify(event)
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${data}\n\n`)
      if (stalls && data.includes(JSON.stringify(move.text))) return
    }
    response.end()
  }
  const server = createServer((request, response) => void answer(request, response))
  const elsewhere = []
  server.on('connect', ({ url }, socket) => {
    elsewhere.push(url)
    socket.destroy()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Whether the model has been sent this text. */
    saw: (text) => JSON.stringify(requests).includes(text),
    requests,
    /** The hosts that it was asked for as a proxy. It passes nothing on. */
    elsewhere,
    close: () => server.close().closeAllConnections(),
  }
}

function nextMove({ prompts: texts, result, hasTools }, tools) {
  // Agents also ask for titles and summaries.
  if (!hasTools) return { text: 'A title' }
  if (result) return { text: result.failed ? 'It was not done.' : 'It is done.' }

  // What an agent adds by itself is in tags, or under a heading.
  const prompts = texts.filter((text) => text && !/^\s*[<#[]/.test(text))
  const [, verb, rest] = /^(\w+) ?(.*)/s.exec(prompts.at(-1)) ?? []
  const [, first, more] = /^(\S*) ?(.*)/s.exec(rest ?? '')
  if (verb === 'stall') return { text: 'Let me think.\n', stalls: true }
  if (verb === 'call') return { call: [first, JSON.parse(more)] }
  if (verb === 'write') return { call: tools.write(first, more) }
  if (Object.hasOwn(tools, verb)) return { call: tools[verb](rest) }
  return { text: `Earlier you said: ${prompts.slice(0, -1).join(' | ')}` }
}

/** The texts of a message's content, which is a string or a list of blocks. */
export function textsOf({ content = [] }) {
  return typeof content === 'string' ? [content] : content.map(({ text }) => text)
}
