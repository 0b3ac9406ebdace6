// A real kube-apiserver and etcd on loopback. There is no kubelet, so no pod ever runs.
import { execFile, spawn } from 'node:child_process'
import { generateKeyPairSync } from 'node:crypto'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { Agent, fetch } from 'undici'
import { vi } from 'vitest'
import { writeFiles } from '../support/gateway.ts'
import { freePort } from '../support/port.ts'

export class Cluster {
  folder = mkdtempSync(join(tmpdir(), 'postern-'))
  token = crypto.randomUUID()
  certificate = join(this.folder, 'apiserver.crt')
  servers = []
  log = ''

  async start() {
    const [port, client, peer] = await Promise.all([freePort(), freePort(), freePort()])
    const [etcd, peers] = [client, peer].map((each) => `http://127.0.0.1:${each}`)
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' })
    this.url = `https://127.0.0.1:${port}`
    writeFiles(this.folder, {
      'tokens.csv': `${this.token},admin,admin,system:masters\n`,
      'accounts.key': privateKey.export({ type: 'sec1', format: 'pem' }),
    })
    this.run('etcd', {
      'data-dir': 'etcd',
      'listen-client-urls': etcd,
      'advertise-client-urls': etcd,
      'listen-peer-urls': peers,
    })
    this.run('kube-apiserver', {
      'etcd-servers': etcd,
      'bind-address': '127.0.0.1',
      'advertise-address': '127.0.0.1',
      'endpoint-reconciler-type': 'none',
      'secure-port': port,
      'cert-dir': this.folder,
      'token-auth-file': 'tokens.csv',
      'authorization-mode': 'RBAC',
      'service-account-issuer': this.url,
      'service-account-key-file': 'accounts.key',
      'service-account-signing-key-file': 'accounts.key',
      'service-cluster-ip-range': '10.96.0.0/16',
    })
    const isReady = async () => (await this.send('/readyz')).ok
    await vi
      .waitUntil(() => isReady().catch(() => false), { timeout: 150_000, interval: 200 })
      .catch(() => Promise.reject(new Error(`The cluster did not start:\n${this.log}`)))
  }

  async stop() {
    for (const { child } of this.servers) child.kill('SIGKILL')
    await Promise.all(this.servers.map(async ({ closed }) => closed))
    rmSync(this.folder, { recursive: true, force: true })
  }

  /** With a body it is a POST, in which an unknown or repeated field is an error. */
  async call(path, body, query = '') {
    const response = await this.send(`${path}?fieldValidation=Strict&${query}`, body)
    const answer = await response.json()
    if (!response.ok) throw new Error(`${response.status}: ${answer.message}`)
    return answer
  }

  /** One that enforces a Pod Security Standard. */
  async namespace(name, level) {
    const labels = { 'pod-security.kubernetes.io/enforce': level }
    await this.call('/api/v1/namespaces', { metadata: { name, labels } })
    // A controller would make it.
    await this.call(`/api/v1/namespaces/${name}/serviceaccounts`, { metadata: { name: 'default' } })
  }

  /** Nothing is inherited but PATH, so no other cluster is touched. */
  async helm(args, values = '') {
    const env = {
      PATH: process.env.PATH,
      HOME: this.folder,
      HELM_KUBEAPISERVER: this.url,
      HELM_KUBETOKEN: this.token,
      HELM_KUBECAFILE: this.certificate,
    }
    const running = promisify(execFile)('helm', args, { env })
    running.child.stdin.end(values)
    return (await running).stdout
  }

  send(path, body) {
    return fetch(this.url + path, {
      dispatcher: new Agent({ connect: { ca: readFileSync(this.certificate) } }),
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${this.token}`, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    })
  }

  run(program, flags) {
    const args = Object.entries(flags).map((flag) => `--${flag.join('=')}`)
    const child = spawn(program, args, { cwd: this.folder, env: { PATH: process.env.PATH } })
    child.stderr.on('data', (text) => (this.log = (this.log + text).slice(-4000)))
    this.servers.push({ child, closed: once(child, 'close') })
  }
}
