// The tunnel services' side, on loopback: programs dial in and are given host names, and a browser
// reaches those names, with TLS, by using `proxy` as its proxy. No other name is served.
import { execFileSync } from 'node:child_process'
import { EventEmitter, once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer as createHttpServer } from 'node:http'
import { connect, createServer } from 'node:net'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { createServer as createTlsServer } from 'node:tls'

export const TOKENS = {
  named: btoa(JSON.stringify({ a: 'account', t: 'tunnel', s: 'c2VjcmV0IG9mIHRoZSB0dW5uZWw=' })),
  ngrok: '2standIn0authtoken0of0ngrok_0123456789abcdefghijk',
}

export class Edge extends EventEmitter {
  /** Each program that has dialled in: what it said of itself, `order(...)`, and `closed`. */
  runs = []
  /** The named tunnel's routes, as set in the dashboard. */
  routes = []
  sockets = new Set()

  async start(folder) {
    const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')]
    const options = '-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=stand-in'
    const files = ['-keyout', key, '-out', cert]
    execFileSync('openssl', ['req', ...options.split(' '), ...files], { stdio: 'pipe' })
    const secure = createTlsServer(
      { key: readFileSync(key), cert: readFileSync(cert) },
      (visitor) => this.carry(visitor),
    )
    const proxy = createHttpServer((_, response) => response.writeHead(502).end())
    proxy.on('connect', (_, socket) => {
      this.keep(socket).write('HTTP/1.1 200 Connection established\r\n\r\n')
      secure.emit('connection', socket)
    })
    const control = createServer((socket) => {
      const lines = createInterface(this.keep(socket)).on('error', () => {})
      lines.once('line', (line) => this.admit(JSON.parse(line), socket))
    })
    this.servers = [proxy, control]
    await Promise.all(this.servers.map((each) => once(each.listen(0, '127.0.0.1'), 'listening')))
    this.proxy = `http://127.0.0.1:${proxy.address().port}`
    this.port = control.address().port
    return this
  }

  stop() {
    for (const server of this.servers) server.close()
    for (const socket of this.sockets) socket.destroy()
  }

  get latest() {
    return this.runs.at(-1)
  }

  route(hostname, service) {
    this.routes = [{ hostname, service }]
    if (this.latest?.kind === 'named') this.sendRoutes(this.latest)
  }

  admit(hello, socket) {
    const order = (what) => socket.write(`${JSON.stringify(what)}\n`)
    const run = { ...hello, order, closed: new Promise((resolve) => socket.on('close', resolve)) }
    this.runs.push(run)
    if (run.token !== TOKENS[run.kind]) order({ error: 'Unauthorized: Invalid tunnel secret' })
    else if (run.kind === 'named') this.sendRoutes(run, true)
    else {
      const ngrok = run.url ? new URL(run.url).hostname : 'stand-in.ngrok-free.dev'
      run.hostname = run.kind === 'ngrok' ? ngrok : `stand-in-${this.runs.length}.trycloudflare.com`
      order({ hostname: run.hostname, connected: true })
    }
    this.emit('change')
  }

  sendRoutes(run, connected) {
    run.hostname = this.routes[0]?.hostname
    run.order({ connected, ingress: [...this.routes, { service: 'http_status:404' }] })
  }

  carry(visitor) {
    const run = this.runs.findLast(({ hostname }) => hostname === visitor.servername)
    if (!run) return visitor.destroy()
    const program = this.keep(connect(run.port, '127.0.0.1')).on('close', () => visitor.destroy())
    this.keep(visitor).pipe(program).pipe(visitor)
  }

  keep(socket) {
    this.sockets.add(socket)
    return socket.on('error', () => {})
  }
}
