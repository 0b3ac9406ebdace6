import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect } from 'vitest'
import { scratch, startGateway } from '../support/gateway.ts'

export const SERVER = readFileSync(join(import.meta.dirname, 'server.mjs'), 'utf8')

export function project(files = {}) {
  return scratch({ 'server.mjs': SERVER, ...files })
}

export function listing(chat) {
  return chat.client.json(`/api/chats/${chat.id}/previews`)
}

/** Sends a message that starts a server, and returns its port. */
export async function serve(chat, message = '/sh node server.mjs') {
  await chat.send(message)
  return onlyPort(chat)
}

/** Waits until the chat lists one. */
export async function onlyPort(chat) {
  let ports
  await expect.poll(async () => ({ ports } = await listing(chat)).ports).toHaveLength(1)
  return ports[0].port
}

export async function previewOf(chat, target) {
  const { id } = await chat.client.json(`/api/chats/${chat.id}/previews`, target)
  return { id, api: `/api/previews/${id}` }
}

/** A gateway, with a preview of a server that one of its chats runs. */
export async function served(env) {
  const gateway = await startGateway({ env: { POSTERN_PROJECT: project(), ...env } })
  const chat = await gateway.newChat()
  const port = await serve(chat)
  return { gateway, chat, port, ...(await previewOf(chat, { port })) }
}

/** Someone who sends requests under a link's host name to a port on loopback, and keeps a cookie. */
export class Visitor {
  headers = {}

  constructor(link, port = new URL(link).port) {
    this.link = new URL(link)
    this.port = port
  }

  async enter() {
    const { status, headers } = await this.ask(this.link.pathname + this.link.search)
    if (headers['set-cookie']) this.headers.cookie = headers['set-cookie'][0].split(';')[0]
    return status
  }

  send(path, { method, headers, body } = {}) {
    const all = { host: this.link.host, ...this.headers, ...headers }
    const to = { host: '127.0.0.1', port: this.port, agent: false }
    return request({ ...to, path, method, headers: all }).end(body)
  }

  async ask(path, options) {
    const [response] = await once(this.send(path, options), 'response')
    return { status: response.statusCode, headers: response.headers, body: await text(response) }
  }

  async status(path, options) {
    return (await this.ask(path, options)).status
  }

  /** An open socket with a promise that it closes, or the status of the refusal. */
  socket(more) {
    const sent = this.send('/', {
      headers: { connection: 'upgrade', upgrade: 'websocket', ...more },
    })
    return new Promise((resolve, reject) => {
      sent.on('error', reject).on('response', (response) => resolve(response.resume().statusCode))
      sent.on('upgrade', (_, socket, head) => {
        const closed = new Promise((done) => socket.on('close', done))
        const open = { socket, closed, heard: String(head) }
        socket.on('error', () => {}).on('data', (bytes) => (open.heard += bytes))
        resolve(open)
      })
    })
  }
}

export async function guestOf(client, api, port) {
  const { url, id } = await client.json(`${api}/shares`, {})
  const guest = Object.assign(new Visitor(url, port), { share: id })
  expect(await guest.enter()).toBe(303)
  return guest
}

export async function ownerOf(client, api) {
  const headers = { authorization: `Bearer ${client.token}` }
  const response = await fetch(`${client.url}${api}/open`, { headers, redirect: 'manual' })
  const owner = new Visitor(response.headers.get('location'))
  expect(await owner.enter()).toBe(303)
  return owner
}
