import { z } from 'zod'
import manifest from '../../package.json' with { type: 'json' }
import type { Route } from './contract.ts'

const UNPARSED = { bytes: 'application/octet-stream', any: '*/*' }
const JSON_TYPE = 'application/json'

const refused = {
  description: 'Refused, with the cause',
  content: contentOf(z.object({ error: z.string() }), 'output'),
}

/** The HTTP API as an OpenAPI document. A route with no summary is no part of the API. */
export function describeApi(routes: Route[]): object {
  const paths: Record<string, Record<string, object>> = {}
  for (const route of routes.filter(({ summary }) => summary)) {
    const [method = '', url = ''] = route.name.split(' ')
    const path = url.replace(/:(\w+)/g, '{$1}').replace('*', '{path}')
    paths[path] = { ...paths[path], [method.toLowerCase()]: operationOf(route, path) }
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Postern', version: manifest.version },
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      responses: { refused },
    },
  }
}

function operationOf(route: Route, path: string): object {
  const { summary, body, query, returns = z.object({}), ownersOnly } = route
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }))
  const given = typeof body === 'string' ? UNPARSED[body] : body
  const answer =
    'socket' in route
      ? { 101: { description: 'A WebSocket of JSON text frames' } }
      : { 200: { description: 'Done', content: contentOf(returns, 'output') } }
  return {
    summary,
    description: ownersOnly && `Only an owner can ${ownersOnly}.`,
    security: 'serve' in route ? [] : undefined,
    parameters: [...inPath, ...(query ? parametersOf(query) : [])],
    requestBody: given && { required: body !== 'any', content: contentOf(given, 'input') },
    responses: { ...answer, default: { $ref: '#/components/responses/refused' } },
  }
}

function parametersOf(query: z.ZodType): object[] {
  const { properties = {}, required = [] } = z.toJSONSchema(query, { io: 'input' })
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: 'query',
    required: required.includes(name),
    schema,
  }))
}

function contentOf(shape: z.ZodType | string, io: 'input' | 'output'): object {
  if (typeof shape === 'string') return { [shape]: {} }
  return { [JSON_TYPE]: { schema: { ...z.toJSONSchema(shape, { io }), $schema: undefined } } }
}
