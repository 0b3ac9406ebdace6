// `postern service`: a systemd unit for the user who runs it.
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { Refusal } from '../errors.ts'
import type { StateFolder } from '../store/state-folder.ts'
import { oneLine } from '../text.ts'
import { inheritedEnvironment } from '../workspace/programs.ts'

const UNIT = 'postern.service'

function unitFile(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd/user', UNIT)
}

export function installService(state: StateFolder): string {
  // Asked first, so that nothing is left behind where there is no systemd.
  systemctl('daemon-reload')
  const variables = Object.entries({ ...inheritedEnvironment(), POSTERN_HOME: state.path })
  const command = [process.execPath, process.argv[1] ?? '', 'serve']
  const unit = [
    '[Unit]',
    'Description=Postern',
    '',
    '[Service]',
    `ExecStart=${command.map((word) => quote(word).replaceAll('$', '$$$$')).join(' ')}`,
    ...variables.flatMap(([name, value]) =>
      value ? [`Environment=${quote(`${name}=${value}`)}`] : [],
    ),
    'Restart=always',
    'RestartSec=5',
    '# The gateway ends its agents itself, in good order.',
    'KillMode=mixed',
    '',
    '[Install]',
    'WantedBy=default.target',
  ]
  mkdirSync(dirname(unitFile()), { recursive: true })
  // A proxy's address may hold a password.
  writeFileSync(unitFile(), `${unit.join('\n')}\n`, { mode: 0o600 })
  systemctl('daemon-reload')
  systemctl('enable', UNIT)
  systemctl('restart', UNIT)
  return [
    `Installed and started ${unitFile()}.`,
    `It reads its settings from ${state.config}, not from this shell's variables.`,
    'To keep it running after you log out, run: loginctl enable-linger',
  ].join('\n')
}

export function uninstallService(): string {
  if (!existsSync(unitFile())) return 'The service is not installed.'
  systemctl('disable', '--now', UNIT)
  rmSync(unitFile())
  systemctl('daemon-reload')
  return 'The service is stopped and removed. The state folder is kept.'
}

export function serviceStatus(): { running: boolean; text: string } {
  if (!existsSync(unitFile())) return { running: false, text: 'The service is not installed.' }
  const state = systemctl('show', '--value', '--property=ActiveState', UNIT).trim()
  const text = `The service is ${state}. For its log, run: journalctl --user -u postern`
  return { running: state === 'active', text }
}

function systemctl(...args: string[]): string {
  const { error, status, stdout, stderr } = spawnSync('systemctl', ['--user', ...args], {
    encoding: 'utf8',
  })
  if (status === 0) return stdout
  const cause = error ? 'systemctl is not installed' : oneLine(stderr, 200)
  const cure = 'This needs a login session on a Linux with systemd.'
  throw new Refusal('unavailable', `The service cannot be managed (${cause}). ${cure}`)
}

/** systemd reads C escapes within quotes, and `%` everywhere. */
function quote(text: string): string {
  return JSON.stringify(text).replaceAll('%', '%%')
}
