import { connect } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { repository } from '../support/git.ts'
import { timed } from './measure.ts'

export function projectOf(count) {
  const file = (index) => [`src/${index % 200}/${index}.ts`, `// ${index}\n${'x'.repeat(1500)}\n`]
  return repository(Object.fromEntries(Array.from({ length: count }, (_, index) => file(index))))
}

/** Stops a gateway, and times its next launch until /healthz answers. */
export async function relaunch(gateway) {
  const { port } = new URL(gateway.url)
  const healthy = () =>
    new Promise((resolve) => {
      const socket = connect(port, '127.0.0.1').on('error', () => resolve(false))
      socket.write('GET /healthz HTTP/1.0\r\n\r\n')
      socket.once('data', (data) => resolve(data.includes('200 OK')))
    })
  await gateway.stop()
  return timed(async () => {
    const started = gateway.start()
    while (!(await healthy())) await sleep(3)
    await started
  })
}
