// The v3 engine's rules. The defaults are part of a recorded list; the files are as documented.
import { watchFile } from 'node:fs'
import { join } from 'node:path'
import { bucketOf, kiroHome, knobs, readText } from './files.js'

const DEFAULTS = [
  ['fs_read', './**'],
  ['shell', 'pwd', 'whoami', 'uname'],
  ['web_fetch', 'kiro.dev'],
  ['subagent', 'context-gatherer', 'general-task-execution'],
].map(([capability, ...match]) => ({
  capability,
  match,
  effect: 'allow',
  scope: 'agent',
  source: 'agent-profile',
}))

function filesOf(cwd) {
  return Object.entries({
    user: join(kiroHome, 'settings/permissions.yaml'),
    workspace: join(kiroHome, 'workspace-roots', bucketOf(cwd), 'permissions.yaml'),
  })
}

/** Only as much YAML as the documentation's examples use. Anything else gives no rules. */
function parse(text = '') {
  const [head, ...lines] = text.split('\n').filter((line) => !/^\s*(#|$)/.test(line))
  const rules = []
  for (const line of head === 'rules:' ? lines : []) {
    const [, dash, key, value] = /^ {2}([- ]) (capability|effect|match): (.+)$/.exec(line) ?? []
    if (!key) return []
    if (dash === '-') rules.push({})
    rules.at(-1)[key] = key === 'match' ? JSON.parse(value) : value
  }
  return rules
}

export class Rules {
  constructor(cwd, onChange) {
    this.cwd = cwd
    this.load()
    for (const [, file] of filesOf(cwd)) {
      watchFile(file, { interval: 50, persistent: false }, (now, before) => {
        if (now.mtimeMs === before.mtimeMs) return
        this.load()
        onChange()
      })
    }
  }

  load() {
    const files = knobs.ignoresRules ? [] : filesOf(this.cwd)
    const own = files.flatMap(([scope, source]) =>
      parse(readText(source)).map((rule) => ({ ...rule, scope, source })),
    )
    this.list = [...own, ...DEFAULTS]
  }

  /** The strictest rule that matches. With none, the engine asks. */
  decide(capability, resource) {
    const fits = (pattern) =>
      pattern === './**' ? !resource.startsWith('..') : pattern === resource
    const matching = this.list.filter(
      (rule) => [capability, 'all'].includes(rule.capability) && (rule.match?.some(fits) ?? true),
    )
    return ['deny', 'ask', 'allow']
      .map((effect) => matching.find((rule) => rule.effect === effect))
      .find(Boolean)
  }
}
