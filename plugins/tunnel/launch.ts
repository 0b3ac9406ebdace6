import { realpathSync } from 'node:fs'
import { shell, type Child, type Host, type Tunnel } from '../../gateway/api.ts'

/** Its input closes when the gateway dies, and then it must not go on forwarding to a free port. */
const UNTIL_INPUT_ENDS = `
  exec 3<&0
  (read -r _ <&3 || kill -s KILL 0) >/dev/null 2>&1 &
  exec "$@" 2>&1 </dev/null 3<&-`

/** Starts a tunnel's program, whose command is a path, with all of its output on stdout. */
export async function launch(host: Host, program: ReturnType<Tunnel['program']>): Promise<Child> {
  const { command, args = [], env, readable = [], files = {} } = program
  const backstage = host.backstage()
  for (const [name, input] of Object.entries(files)) {
    const { code, stderr } = await backstage.run(shell('cat >"$1"', name), { input })
    if (code !== 0) throw new Error(`${name} could not be written: ${stderr}`)
  }
  return backstage.spawn({
    ...shell(UNTIL_INPUT_ENDS, command, ...args),
    env,
    readable: [...readable, realpathSync(command)],
  })
}
