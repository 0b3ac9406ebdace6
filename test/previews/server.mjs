// A dev server that says what it was sent. Its arguments are a port and an address, both optional.
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'

const [port = 0, host = '127.0.0.1'] = process.argv.slice(2)
const server = createServer((request, response) => {
  const { method, url, headers } = request
  const { pathname, searchParams } = new URL(url, 'http://localhost')
  if (pathname === '/quit') process.exit()
  if (pathname === '/garbage') return request.socket.end('HTTP/1.1 099 Odd\r\n\r\n')
  if (pathname === '/drop') return request.socket.destroy()
  if (pathname === '/stream') return response.write('begun')
  if (pathname === '/page') return response.setHeader('content-type', 'text/html').end('<h1>A page')
  for (const [name, value] of searchParams) response.appendHeader(name, value)
  text(request).then(
    (body) => response.end(JSON.stringify({ method, url, headers, body })),
    () => {},
  )
})
// Its sockets echo bytes, with no framing.
server.on('upgrade', (_, socket) => {
  socket.write('HTTP/1.1 101 Switching\r\nconnection: upgrade\r\nupgrade: websocket\r\n\r\nhello')
  socket.on('error', () => {}).pipe(socket)
})
server.listen(Number(port), host, () => console.log(`Listening on ${server.address().port}.`))
