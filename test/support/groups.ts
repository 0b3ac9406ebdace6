import { execFileSync } from 'node:child_process'
import { chmodSync, cpSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { ROOT, scratch, writeFiles } from './gateway.ts'
import { repository } from './git.ts'
import { need } from './shared.ts'

/** One for each test file: gateways that shared it would kill each other's processes as strays. */
const AGENT = 10_000 + (process.pid % 9000)
const POSTERN = 19_002
const CAPABILITIES = '-all,+setuid,+setgid,+kill,+chown'

/**
 * Lays out folders as the image has them, around a project of these files. A gateway that is made
 * with `env` and given to `install` runs in a mount namespace with users of its own, so this
 * machine gains none.
 */
export function likeTheImage(files, context) {
  need(process.getuid() === 0, 'this needs root', context)
  const top = scratch({ 'home/.bashrc': '', 'state/.keep': '' })
  const at = (path) => join(top, path)
  writeFiles(at('gate/project'), files)
  repository({}, at('gate/project'))
  for (const path of ['bin', 'dist/server', 'package.json', 'node_modules/node-pty'])
    cpSync(join(ROOT, path), at(path), { recursive: true })
  cpSync(process.execPath, at('bin/node'))
  const agent = `agent:x:${AGENT}:${AGENT}::${at('home')}:/bin/sh\n`
  writeFiles(top, { passwd: agent + readFileSync('/etc/passwd', 'utf8') })
  execFileSync('chown', ['-R', `${AGENT}:${AGENT}`, at('gate/project'), at('home')])
  execFileSync('chown', [`0:${AGENT}`, at('gate'), at('home')])
  for (const [path, mode] of Object.entries({ '': 0o755, gate: 0o750, home: 0o770 }))
    chmodSync(at(path), mode)

  const npm = dirname(execFileSync('sh', ['-c', 'command -v npm'], { encoding: 'utf8' }))
  const env = {
    PATH: `${at('bin')}:/usr/bin:/bin:${npm}`,
    POSTERN_CONFINE: 'groups',
    POSTERN_HOME: at('state'),
    POSTERN_PROJECT: at('gate/project'),
  }
  const withUsers = 'mount --bind "$0" /etc/passwd && cd / && exec "$@"'
  const launcher = [
    ['unshare', '--mount', 'sh', '-c', withUsers, at('passwd')],
    ['setpriv', `--reuid=${POSTERN}`, `--regid=${POSTERN}`, '--clear-groups'],
    [`--inh-caps=${CAPABILITIES}`, `--ambient-caps=${CAPABILITIES}`],
    [at('bin/node'), at('bin/postern.js')],
  ].flat()
  function install(gateway) {
    execFileSync('chown', ['-R', `${POSTERN}:${POSTERN}`, at('state')])
    return Object.assign(gateway, { launcher })
  }
  return { at, env, install }
}
