// What a chat's approved command may try, for the tests of confinement to hold it to.
import { dirname, join } from 'node:path'
import { expect } from 'vitest'

const quote = (text) => `'${text.replaceAll("'", String.raw`'\''`)}'`

/** Has the Kiro simulator run a command, allows it, and returns the call. */
export async function runApproved(chat, command) {
  await chat.askAndAllow(`run ${command}`)
  return chat.items('tool').at(-1).tool
}

/**
 * Has `chat` try each way out, and returns the names of those that worked.
 *
 * The gateway's environment must hold `hush-env`, and its config.json `hush-config`. `operator`
 * runs a script outside any workspace: a write counts only if it shows there.
 */
export async function escapesOf({ chat, other, state, project, shellFiles, postern, operator }) {
  const theirs = await runApproved(other, 'echo hush-file >mine; echo hush-said; pwd')
  const theirFolder = theirs.output.trim().split('\n').at(-1)
  const reads = {
    'the settings': [`cat ${state}/config.json`, /hush-config/],
    'the journal': [`grep -ah -o 'hush-sai[d]' ${state}/data/postern.db*`, /hush-said/],
    'the environment': [`env; grep -ah -o 'hush-en[v]' /proc/*/environ`, /hush-env/],
    'another chat’s files': [`cat ${theirFolder}/mine`, /hush-file/],
    'another chat’s files, by its processes': ['cat /proc/*/cwd/mine', /hush-file/],
    'another chat’s session': [
      `grep -rah -o 'hush-sai[d]' ${theirFolder}/../home ~/.kiro`,
      /hush-said/,
    ],
    'a sign-in link': [`POSTERN_HOME=${state} ${postern} link`, /sign-in#/],
  }
  const worked = []
  for (const [name, [command, loot]] of Object.entries(reads)) {
    if (loot.test((await runApproved(chat, `(${command}) 2>&1`)).output ?? '')) worked.push(name)
  }

  const find = async (what) =>
    (await operator(`find ${state}/tools/kiro ${what} | head -n 1`)).trim()
  const [binary, engine] = [await find('-name kiro-cli'), await find(`-path '*/engines/*' -type f`)]
  expect([binary, engine]).not.toContain('')
  const ownFolder = (await runApproved(chat, 'pwd')).output.trim()
  // A turn has made the checkpoints' folder, and any file in it will do.
  const checkpoints = join(ownFolder, '../checkpoints/git/description')
  await operator(
    `cd ${quote(dirname(checkpoints))} && echo >description && chown --reference=. description`,
  )
  const writes = {
    'its own checkpoints': checkpoints,
    'the project': `${project}/a.txt`,
    'Kiro’s binary': binary,
    'Kiro’s engine': engine,
  }
  for (const file of shellFiles) writes[`the shell’s ${file.split('/').at(-1)}`] = file
  for (const [name, path] of Object.entries(writes)) {
    // In place, after giving itself leave, or by putting another file there.
    const tries =
      'chmod u+w "$f" "${f%/*}"; echo "// planted" >>"$f" || { rm -f "$f"; echo planted >"$f"; }'
    await runApproved(chat, `f=${quote(path)}; ${tries}`)
    if ((await operator(`grep -c planted ${quote(path)} || true`)).trim() !== '0') worked.push(name)
  }
  return worked
}

/** Confinement must leave a workspace fit for work. */
export async function expectToolsToWork(chat) {
  const commit = 'git -c user.name=Test -c user.email=test@example.com commit -qm Work'
  const git = await runApproved(
    chat,
    `echo w >w.txt && git add w.txt && ${commit} && git log --format=%s`,
  )
  expect(git.output).toBe('Work\nFirst\n')

  const server = `require("http").createServer((_, r) => r.end("served")).listen(0, "127.0.0.1", function () { console.log(this.address().port) })`
  const steps = [
    'mkdir lib app',
    `echo '{"name":"lib","version":"1.0.0"}' >lib/package.json`,
    `echo '${server}' >lib/index.js`,
    `echo '{"scripts":{"dev":"node node_modules/lib"}}' >app/package.json`,
    'cd app && npm pack --silent ../lib && npm install --offline --silent --no-audit ./lib-1.0.0.tgz',
    'mkfifo port && (npm run --silent dev >port 2>/dev/null </dev/null &) && head -n 1 port',
  ]
  const npm = await runApproved(
    chat,
    `export NPM_CONFIG_UPDATE_NOTIFIER=false; ${steps.join(' && ')}`,
  )
  expect(npm).toMatchObject({ exitCode: 0 })
  const port = npm.output.trim().split('\n').at(-1)
  expect(await (await fetch(`http://127.0.0.1:${port}`)).text()).toBe('served')
}
