// A counting proxy, as a sandbox has. It knows only the hosts that it is given, each a stand-in on
// loopback, ends their TLS with a certificate of its own, and blocks all others in sbx's words.
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer, request } from 'node:http'
import { createServer as createTlsServer } from 'node:https'
import { join } from 'node:path'

/** `routes` maps a host to a stand-in's address, or to the words with which to block it. */
export async function startProxy(folder, routes) {
  const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')]
  const names = Object.keys(routes).map((host) => `DNS:${host}`)
  const options = '-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=stand-in'
  const files = ['-keyout', key, '-out', cert, '-addext', `subjectAltName=${names.join()}`]
  execFileSync('openssl', ['req', ...options.split(' '), ...files], { stdio: 'pipe' })

  const requests = []
  function forward(incoming, response) {
    const { hostname, pathname, search } = new URL(incoming.url, `http://${incoming.headers.host}`)
    requests.push(hostname + pathname)
    const route = routes[hostname] ?? `Blocked by network policy: domain ${hostname}`
    if (!route.startsWith('http://127.0.0.1:')) {
      return response.writeHead(403, { 'content-type': 'text/plain' }).end(route)
    }
    const { method, headers } = incoming
    const onward = request(route + pathname + search, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    )
    incoming.pipe(onward).on('error', () => response.destroy())
    response.on('close', () => onward.destroy())
  }
  const secure = createTlsServer({ key: readFileSync(key), cert: readFileSync(cert) }, forward)
  const server = createServer(forward).on('connect', ({ url }, socket) => {
    socket.on('error', () => {}).write('HTTP/1.1 200 Connection established\r\n\r\n')
    ;(url.endsWith(':443') ? secure : server).emit('connection', socket)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${server.address().port}`
  return {
    requests,
    routes,
    env: { HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: '127.0.0.1', NODE_EXTRA_CA_CERTS: cert },
    stop: () => server.close().closeAllConnections(),
  }
}
