// Kiro's download server, on loopback, with the simulator as its release.
// From a shell, `node kiro-download.js [port]` prints the address for POSTERN_KIRO_DOWNLOAD_URL.
import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { chmodSync, cpSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

const BUILDS = [
  ['linux', 'x86_64', 'x86_64-unknown-linux-gnu', 'x86_64-linux'],
  ['linux', 'x86_64', 'x86_64-unknown-linux-musl', 'x86_64-linux-musl'],
  ['linux', 'aarch64', 'aarch64-unknown-linux-gnu', 'aarch64-linux'],
  ['linux', 'aarch64', 'aarch64-unknown-linux-musl', 'aarch64-linux-musl'],
  ['macos', 'universal', 'universal-apple-darwin', 'universal-darwin'],
]

/**
 * `publish(version, flaw)` makes a release the latest; the flaws are `broken` (its binary fails)
 * and `link` (one leads out). `fault` spoils the transfer: `corrupt`, `cut`, `huge`, or `stalled`,
 * which sends half and waits for `resume()`. For a policy block, put proxy.js in front.
 */
export async function startKiroDownload({ port = 0, version = '3.4.0', flaw, fault } = {}) {
  const archives = new Map()
  const stalled = []
  let manifest

  const server = createServer(({ url }, response) => {
    standIn.requests.push(url)
    if (url === '/stable/latest/manifest.json') return response.end(JSON.stringify(manifest))
    const archive = archives.get(url)
    if (!archive) {
      const denied = '<Error><Code>AccessDenied</Code></Error>'
      return response.writeHead(403, { 'content-type': 'application/xml' }).end(denied)
    }
    const { fault } = standIn
    const [first, rest] = [
      archive.subarray(0, archive.length / 2),
      archive.subarray(archive.length / 2),
    ]
    response.writeHead(200, { 'content-length': fault === 'huge' ? 2 ** 33 : archive.length })
    response.write(first, () => {
      if (fault === 'cut') response.destroy()
      else if (fault === 'stalled') stalled.push(() => response.end(rest))
      else response.end(fault === 'corrupt' ? rest.toReversed() : rest)
    })
  })
  await once(server.listen(port, '127.0.0.1'), 'listening')
  const origin = `http://127.0.0.1:${server.address().port}`

  const standIn = {
    origin,
    env: { POSTERN_KIRO_DOWNLOAD_URL: `${origin}/stable/` },
    requests: [],
    fault,
    publish(version, flaw) {
      const archive = pack(version, flaw)
      const sha256 = createHash('sha256').update(archive).digest('hex')
      const packages = BUILDS.flatMap(([os, architecture, targetTriple, name]) =>
        Object.entries({ zip: 'zip', tarGz: 'tar.gz' }).map(([fileType, ending]) => {
          const download = `${version}/kirocli-${name}.${ending}`
          if (fileType === 'tarGz') archives.set(`/stable/${download}`, archive)
          const file = { fileType, variant: 'headless', download, sha256, size: archive.length }
          return { os, architecture, targetTriple, ...file, channel: 'stable' }
        }),
      )
      manifest = { version, packages }
    },
    resume: () => stalled.splice(0).forEach((finish) => finish()),
    stop: () => server.close().closeAllConnections(),
  }
  standIn.publish(version, flaw)
  return standIn
}

/** With modes that no install should keep. */
function pack(version, flaw) {
  const folder = mkdtempSync(join(tmpdir(), 'kiro-release-'))
  const bin = join(folder, 'kirocli/bin')
  cpSync(join(import.meta.dirname, 'kiro'), bin, { recursive: true })
  writeFileSync(join(bin, 'package.json'), JSON.stringify({ type: 'module', version }))
  if (flaw === 'broken') {
    writeFileSync(join(bin, 'kiro-cli'), '#!/bin/sh\necho "GLIBC_2.99 not found" >&2; exit 1\n')
  }
  if (flaw === 'link') symlinkSync('../../..', join(bin, 'out'))
  chmodSync(join(bin, 'kiro-cli'), 0o4777)
  chmodSync(join(bin, 'package.json'), 0o600)
  const archive = execFileSync('tar', ['-czf', '-', '-C', folder, 'kirocli'])
  rmSync(folder, { recursive: true })
  return archive
}

if (import.meta.main) {
  const { env } = await startKiroDownload({ port: Number(process.argv[2] ?? 0) })
  console.log(env.POSTERN_KIRO_DOWNLOAD_URL)
}
