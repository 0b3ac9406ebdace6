// What a chat's .kiro folders hold, read from the files so that the agent can stay asleep.
import { asText, isObject, oneLine, Refusal, reveal, revealName } from '../../../gateway/api.ts'
import type { Host, Person } from '../../../gateway/api.ts'
import { HOOK_FILES, readKiroFiles, type KiroFile } from './files.ts'
import { hooksIn, type Hook } from './hook-files.ts'
import { parseFrontMatter, parseJson, TOO_LARGE } from './parse.ts'
import type { Document, Inventory, ShownHook, Spec } from './shapes.ts'
import { isOn, setSwitch } from './switches.ts'

const PATTERNS = `steering/*.md steering/*/*.md steering/*/*/*.md skills/*/SKILL.md specs/*/*.md
  agents/*.json agents/*.md agents/*/*.json agents/*/*.md ${HOOK_FILES}`
const VALUE_CHARS = 500
const TASK = /^([ \t]*)[-*+][ \t]+\[([ xX~-])\](\\?\*)?[ \t]+(.*)/
const MARKS: Record<string, Spec['tasks'][number]['status']> = {
  x: 'completed',
  '-': 'in_progress',
}

export async function readInventory(host: Host, chat: string): Promise<Inventory> {
  const workspace = await host.chats.workspace(chat)
  const files = await readKiroFiles(workspace, PATTERNS)
  const folders = Map.groupBy(files, ({ path }) => /\.kiro\/(\w+)/.exec(path)?.[1])
  const filesOf = (folder: string): KiroFile[] => folders.get(folder) ?? []
  const documents = (folder: string): Document[] => filesOf(folder).map(readDocument)
  const specs = Map.groupBy(filesOf('specs'), ({ path }) => path.slice(0, path.lastIndexOf('/')))
  return {
    steering: documents('steering'),
    skills: documents('skills'),
    agents: documents('agents'),
    specs: [...specs].map(([path, parts]) => readSpec(path, parts)),
    hooks: filesOf('hooks')
      .flatMap(hooksIn)
      .map((hook) => show(hook, isOn(host, workspace, hook))),
  }
}

/** `wanted` is a hook's id, its name, or its number in the list. */
export async function switchHook(
  host: Host,
  chat: string,
  { wanted, enabled, by }: { wanted: string; enabled: boolean; by: Person },
): Promise<ShownHook> {
  const workspace = await host.chats.workspace(chat)
  const hooks = (await readKiroFiles(workspace, HOOK_FILES)).flatMap(hooksIn)
  const named = hooks.filter(({ name }) => name.toLowerCase() === wanted.toLowerCase())
  if (named.length > 1)
    throw new Refusal('conflict', 'Several hooks have that name. Give its number from /hooks.')
  const hook = hooks.find(({ id }) => id === wanted) ?? named[0] ?? hooks[Number(wanted) - 1]
  if (!hook)
    throw new Refusal('not_found', `There is no hook “${oneLine(wanted, 80)}”. /hooks lists them.`)
  if (hook.problem) throw new Refusal('conflict', `That hook cannot run. ${hook.problem}`)
  setSwitch(host, workspace, hook, enabled)
  host.audit('hook switched', by, { chat, hook: hook.id, enabled })
  return show(hook, enabled)
}

/** An owner switches a hook on by what this shows. */
function show(hook: Hook, enabled: boolean): ShownHook {
  const { id, name, path, trigger, matcher, command, prompt, problem } = hook
  return {
    id,
    name: revealName(name),
    path,
    trigger: trigger && reveal(trigger),
    matcher: matcher && reveal(matcher),
    command: command && reveal(command),
    prompt: prompt && reveal(prompt),
    problem: problem && reveal(problem),
    enabled,
  }
}

function readDocument(file: KiroFile): Document {
  const { path } = file
  const { fields, problem } = path.endsWith('.json') ? parseJson(file) : parseFrontMatter(file)
  const { name, description, ...others } = fields
  // An agent's own servers hold their keys.
  if (isObject(others.mcpServers)) others.mcpServers = Object.keys(others.mcpServers).join(', ')
  const ownName = path.replace(/\/SKILL\.md$|\.\w+$/, '').replace(/^.*\//s, '')
  return {
    path,
    name: revealName(asText(name) || ownName),
    description: description == null ? undefined : textOf(description),
    fields: Object.entries(others).map(([key, value]) => ({
      key: revealName(key),
      value: textOf(value),
    })),
    problem,
  }
}

function textOf(value: unknown): string {
  return reveal(oneLine(asText(value) ?? JSON.stringify(value), VALUE_CHARS))
}

function readSpec(path: string, parts: KiroFile[]): Spec {
  const list = parts.find((part) => part.path === `${path}/tasks.md`)
  const tasks: Spec['tasks'] = []
  let isFenced = false
  for (const line of list?.text.split('\n') ?? []) {
    if (/^\s*(```|~~~)/.test(line)) isFenced = !isFenced
    const [, indent, mark = '', star, text] = (!isFenced && TASK.exec(line)) || []
    if (text === undefined) continue
    const status = MARKS[mark.toLowerCase()] ?? 'pending'
    tasks.push({ text: textOf(text), status, nested: !!indent, optional: !!star })
  }
  return {
    path,
    name: revealName(path.replace(/^.*\//s, '')),
    files: parts.map((part) => part.path),
    tasks,
    problem: list?.isCut ? `Only the start of tasks.md was read. ${TOO_LARGE}` : undefined,
  }
}
