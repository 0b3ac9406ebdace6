// The least that any gateway must do: read an agent's lines, parse them, and forward their text.
// Each socket gets an agent of its own, and each message on it is a prompt.
import { spawn } from 'node:child_process'
import { WebSocketServer } from 'ws'

const server = new WebSocketServer({ host: '127.0.0.1', port: 0 })
server.on('listening', () => console.log(server.address().port))
server.on('connection', (socket) => {
  const agent = spawn(process.execPath, process.argv.slice(2))
  let rest = ''
  agent.stdout.setEncoding('utf8').on('data', (data) => {
    const lines = (rest + data).split('\n')
    rest = lines.pop()
    const frames = lines.map((line) => JSON.parse(line))
    const text = frames.map(({ params }) => params?.update.content.text ?? '').join('')
    if (text) socket.send(JSON.stringify({ type: 'text', text }))
    if (frames.at(-1)?.id) socket.send(JSON.stringify({ type: 'turn_end' }))
  })
  socket.on('message', (data) => {
    const params = { prompt: [{ text: new TextDecoder().decode(data) }] }
    agent.stdin.write(`${JSON.stringify({ id: 1, method: 'session/prompt', params })}\n`)
  })
  socket.on('close', () => agent.kill())
})
