import { Ajv2020 } from 'ajv/dist/2020.js'
import { expect, test } from 'vitest'
import { startGateway } from '../support/gateway.ts'

test('what the gateway answers fits its own OpenAPI description', async () => {
  const gateway = await startGateway()
  const chat = await gateway.newChat()
  await chat.send('run echo hello')
  await chat.openCard()
  const { openapi, paths } = await gateway.json('/api/openapi.json')
  expect(openapi).toBe('3.1.0')

  const ajv = new Ajv2020()
  const checked = []
  const values = { cron: '@daily', zone: 'UTC' }
  for (const [path, { get }] of Object.entries(paths)) {
    const { schema } = get?.responses[200]?.content['application/json'] ?? {}
    // Those need a connected forge or a chat with Kiro, and their own tests call them.
    if (!schema || /forges\/|kiro\/(knowledge|workflows)/.test(path)) continue
    const required = get.parameters.filter((each) => each.in === 'query' && each.required)
    const query = new URLSearchParams(required.map(({ name }) => [name, values[name] ?? 'hello']))
    const answer = await gateway.json(`${path.replace('{id}', chat.id)}?${query}`)
    expect(ajv.validate(schema, answer), `${path}: ${ajv.errorsText()}`).toBe(true)
    checked.push(path)
  }
  expect(checked.length).toBeGreaterThan(15)

  const { requestBody } = paths['/api/chats/{id}/messages'].post
  const isMessage = ajv.compile(requestBody.content['application/json'].schema)
  expect([{ text: 'hi' }, { txt: 'hi' }].map((body) => isMessage(body))).toEqual([true, false])
  expect(paths['/healthz'].get.security).toEqual([])
})
