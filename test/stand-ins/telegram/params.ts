import { buffer } from 'node:stream/consumers'

/** A call's parameters, from JSON or a form. An uploaded file becomes `{ name, content }`. */
export async function readParams(request) {
  const body = await buffer(request)
  const [, boundary] = /boundary=(.+)/.exec(request.headers['content-type']) ?? []
  if (!boundary) return JSON.parse(body.toString() || '{}')

  // Node's own parser refuses the unquoted names that Telegram takes, and ends at a semicolon.
  const parts = `\r\n${body.toString('latin1')}`.split(`\r\n--${boundary}`).slice(1, -1)
  const fields = new Map(parts.map((part) => readPart(Buffer.from(part, 'latin1'))))
  const resolve = (value) => fields.get(/^attach:\/\/(.+)/.exec(value)?.[1]) ?? value
  return Object.fromEntries([...fields].map(([key, value]) => [key, resolve(value)]))
}

function readPart(part) {
  const end = part.indexOf('\r\n\r\n')
  const [headers, content] = [part.subarray(0, end).toString(), part.subarray(end + 4)]
  const [key, name] = [/; ?name="?([^";\r]*)/, /filename="?([^";\r]*)/].map(
    (pattern) => pattern.exec(headers)?.[1],
  )
  if (name !== undefined) return [key, { name, content }]
  const text = content.toString()
  return [key, /^(-?\d+|true|false)$/.test(text) ? JSON.parse(text) : text]
}
