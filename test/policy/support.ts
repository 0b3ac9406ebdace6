import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { readTrial } from '../../gateway/guard/desk.ts'
import { RealPaths } from '../../gateway/guard/real-paths.ts'
import { unconfined } from '../../gateway/workspace/confine/confinement.ts'
import { ConfinedWorkspace } from '../../gateway/workspace/confined.ts'
import { Spawner } from '../../gateway/workspace/spawner.ts'
import { actFrom, decide, loadRules, noFiles } from '../../policy/index.ts'
import { writeFiles } from '../support/gateway.ts'
import { git, repository } from '../support/git.ts'

export const seed = 20270105
/** Where the agent is taken to keep its settings. */
export const CONFIG = ['.kiro/hooks', '.mcp.json']

export function situation(trust = 'edits', more = {}) {
  const usual = { person: 'chatapp:7', role: 'owner', project: 'site', place: 'web', private: true }
  return { ...usual, trust, ...more }
}

/** The text of a rule, on one line. */
export function rule(effect, capability, condition) {
  const keyword = { allow: 'permit', ask: '@ask forbid', deny: 'forbid' }[effect]
  return `${keyword} (principal, action == Action::"${capability}", resource) when { ${condition} };`
}

/** Decides by these rules on calls such as `read a.ts`. `more` changes the usual situation. */
export async function decider(text, files = noFiles, grants = []) {
  const rules = await loadRules(text)
  const decision = (call, more) => {
    const { capability, subject } = readTrial(call)
    return decide(
      rules,
      actFrom(capability, subject),
      situation('edits', more),
      files,
      grants,
      CONFIG,
    )
  }
  const effect = async (call, more) => (await decision(call, more)).effect
  const effects = async (calls, more) =>
    (await Promise.all(calls.map((call) => effect(call, more)))).join(' ')
  return { rules, decision, effect, effects }
}

/** A real workspace in a scratch folder. HOME is its own, so nobody's real files are looked at. */
export function workspaceOf(files = {}, links = {}) {
  const gate = realpathSync(mkdtempSync(join(tmpdir(), 'postern-')))
  const [folder, home, tmp] = ['work', 'home', 'tmp'].map((name) => join(gate, name))
  for (const own of [folder, home, tmp]) mkdirSync(own)
  writeFiles(folder, files)
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(folder, path))

  const spawner = new Spawner({ ...unconfined, operatorHome: () => home })
  const site = { id: 'test', gid: 0, gate, folder, home, tmp, own: [] }
  const workspace = new ConfinedWorkspace(site, spawner)
  const paths = new RealPaths(workspace)
  const remove = async () => {
    await paths.close()
    rmSync(gate, { recursive: true, force: true })
  }
  return { gate, folder, home, workspace, files: paths, remove }
}

/** A project with an ignored secret, a secret in its history, and links that mislead. */
export function project() {
  const made = workspaceOf(
    {
      '.gitignore': '.env\n*.pem\nnode_modules\nbuild\n',
      '.env': 'TOKEN=1',
      '.env.example': 'TOKEN=',
      '.npmrc': 'save-exact=true',
      '.kiro/steering/style.md': 'Be brief.',
      'README.md': '# Site',
      'package.json': '{}',
      'src/a.ts': 'a',
      'src/b.ts': 'b',
      'src/with space.ts': 'c',
      'src/[id]/page.ts': 'd',
      'docs/guide.md': 'guide',
      'certs/server.pem': 'key',
      'old/secrets.json': '{ "TOKEN": 1 }',
      'private/plan.txt': 'plan',
      'build/out.js': '',
      'node_modules/tls/test.pem': '',
      'odd/--pre=sh': '',
      'links/.keep': '',
      'template/.mcp.json': '{}',
      'innocent/innocent.txt': 'lands on a link',
      '../outside/notes.txt': 'notes',
      '../home/.ssh/id_ed25519': 'key',
    },
    {
      'links/innocent.txt': '../.env',
      'links/out': '../../outside',
      'links/readme': '../README.md',
      'links/hooks': '../.git/hooks',
      'links/dangling': '../.git/hooks/pre-commit',
    },
  )
  repository({}, made.folder)
  git(made.folder, 'rm', '-rq', 'old')
  git(made.folder, 'commit', '-m', 'Remove the secrets')
  for (const text of ['a2', 'a3']) {
    writeFiles(made.folder, { 'src/a.ts': text })
    git(made.folder, 'commit', '-am', 'Change a')
  }
  git(made.folder, 'tag', 'a-blob', 'HEAD~3:old/secrets.json')
  writeFiles(made.folder, { 'src/b.ts': 'b2' })
  return made
}
