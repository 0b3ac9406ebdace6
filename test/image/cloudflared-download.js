// Serves a file as each of cloudflared's Linux builds, and prints the address of the folder.
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'

const server = createServer(({ url }, response) => {
  if (/^\/cloudflared-linux-(amd|arm)64$/.test(url)) response.end(readFileSync(process.argv[2]))
  else response.writeHead(404).end()
}).listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`))
