// Mirrors on loopback for the real mise: Node's releases, and an npm registry. They are
// also the proxy, and as that they turn away every other host, as a sandbox's does.
import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { EventEmitter, once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'

const NODES = ['22.2.0', '22.1.0', '20.9.0']
const SYSTEM = `${process.platform}-${process.arch}`

/** A .tar.gz of files that anyone may run, and write. */
export function archive(files) {
  const folder = mkdtempSync(join(tmpdir(), 'postern-archive-'))
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), text)
  }
  const tops = new Set(Object.keys(files).map((path) => path.split('/')[0]))
  const bytes = execFileSync('tar', ['-czf', '-', '--mode=0777', '-C', folder, ...tops])
  rmSync(folder, { recursive: true })
  return bytes
}

export function hash(bytes, algorithm = 'sha256', encoding = 'hex') {
  return createHash(algorithm).update(bytes).digest(encoding)
}

export async function startMirror() {
  const files = new Map()
  const mirror = Object.assign(new EventEmitter(), { files, requests: [], refused: [] })
  const server = createServer(({ url }, response) => {
    const path = decodeURIComponent(url.split('?')[0])
    mirror.requests.push(path)
    const body = files.get(path)
    if (!body) return response.writeHead(404).end()
    if (!mirror.stalls?.test(path))
      return response.end(Buffer.isBuffer(body) ? body : JSON.stringify(body))
    response.writeHead(200, { 'content-length': body.length }).write(body.subarray(0, 10))
    mirror.emit('stalled', response)
  })
  server.on('connect', ({ url }, socket) => {
    mirror.refused.push(url)
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${server.address().port}`

  /** mise runs a new Node once, and so `script` too. */
  function addNode(version, script = '') {
    const name = `node-v${version}-${SYSTEM}`
    const bytes = archive({
      [`${name}/bin/node`]: `#!/bin/sh\n${script}\necho v${version}\n`,
      [`${name}/bin/npm`]: '#!/bin/sh\necho 10.0.0\n',
      [`${name}/bin/git`]: '#!/bin/sh\necho not the git of the system >&2\nexit 1\n',
    })
    files.set(`/node/v${version}/${name}.tar.gz`, bytes)
    files.set(`/node/v${version}/SHASUMS256.txt`, Buffer.from(`${hash(bytes)}  ${name}.tar.gz\n`))
    const release = { version: `v${version}`, date: '2025-01-01', files: [SYSTEM], lts: false }
    files.set('/node/index.json', [release, ...(files.get('/node/index.json') ?? [])])
  }

  function addNpm(name, command) {
    const manifest = { name, version: '1.0.0', bin: { [command]: 'main.js' } }
    const bytes = archive({
      'package/package.json': JSON.stringify(manifest),
      'package/main.js': `#!/bin/sh\necho ${command} runs\n`,
    })
    const integrity = `sha512-${hash(bytes, 'sha512', 'base64')}`
    files.set(`/npm/${name}.tgz`, bytes)
    files.set(`/npm/${name}`, {
      name,
      'dist-tags': { latest: '1.0.0' },
      time: { '1.0.0': '2025-01-01T00:00:00.000Z' },
      versions: {
        '1.0.0': { ...manifest, dist: { tarball: `${url}/npm/${name}.tgz`, integrity } },
      },
    })
  }

  for (const version of NODES.toReversed()) addNode(version)
  addNpm('pyright', 'pyright-langserver')
  return Object.assign(mirror, {
    url,
    addNode,
    proxy: { HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: '127.0.0.1' },
    /** For the setting `tools.env`. */
    settings: {
      MISE_NODE_MIRROR_URL: `${url}/node/`,
      MISE_NODE_GPG_VERIFY: 'false',
      MISE_NODE_COMPILE: 'false',
      MISE_USE_VERSIONS_HOST: 'false',
      NPM_CONFIG_REGISTRY: `${url}/npm/`,
      NPM_CONFIG_AUDIT: 'false',
    },
    stop() {
      server.closeAllConnections()
      server.close()
    },
  })
}
