import { execFileSync } from 'node:child_process'
import { chmodSync, cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Gateway, ROOT, scratch, writeFiles } from '../support/gateway.ts'
import { need } from '../support/shared.ts'
import { SERVER } from './support.ts'

const [AGENT, POSTERN] = [19_001, 19_002]
const CAPABILITIES = '-all,+setuid,+setgid,+kill,+chown'

/** As the image has it, but in a mount namespace with users of its own, so this machine gains none. */
export function startUnderGroups(env, context) {
  need(process.getuid() === 0, 'this needs root', context)
  const top = scratch({ 'gate/project/server.mjs': SERVER, 'home/.keep': '', 'state/.keep': '' })
  const at = (path) => join(top, path)
  for (const path of ['bin', 'dist/server', 'package.json'])
    cpSync(join(ROOT, path), at(path), { recursive: true })
  cpSync(process.execPath, at('bin/node'))
  const agent = `agent:x:${AGENT}:${AGENT}::${at('home')}:/bin/sh\n`
  writeFiles(top, { passwd: agent + readFileSync('/etc/passwd', 'utf8') })
  execFileSync('chown', ['-R', `${AGENT}:${AGENT}`, at('gate/project'), at('home')])
  execFileSync('chown', [`0:${AGENT}`, at('gate'), at('home')])
  execFileSync('chown', ['-R', `${POSTERN}:${POSTERN}`, at('state')])
  for (const [path, mode] of Object.entries({ '': 0o755, gate: 0o750, home: 0o770 }))
    chmodSync(at(path), mode)

  const places = { POSTERN_HOME: at('state'), POSTERN_PROJECT: at('gate/project') }
  const gateway = new Gateway({ env: { ...env, ...places, PATH: `${at('bin')}:/usr/bin:/bin` } })
  const withUsers = 'mount --bind "$0" /etc/passwd && cd / && exec "$@"'
  gateway.launcher = [
    ['unshare', '--mount', 'sh', '-c', withUsers, at('passwd')],
    ['setpriv', `--reuid=${POSTERN}`, `--regid=${POSTERN}`, '--clear-groups'],
    [`--inh-caps=${CAPABILITIES}`, `--ambient-caps=${CAPABILITIES}`],
    [at('bin/node'), at('bin/postern.js')],
  ].flat()
  return gateway.start()
}
