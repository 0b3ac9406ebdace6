// Knowledge bases, as other clients report them. Indexing goes on in the background, announces
// nothing and dies with the process. It stays at 42% while the folder holds a file named `slow`.
import { randomUUID } from 'node:crypto'
import { existsSync, readdirSync } from 'node:fs'
import { isAbsolute, join } from 'node:path'
import { kiroHome, knobs, readJson, writeText } from './files.js'

const STORE = join(kiroHome, 'knowledge_bases/default/contexts.json')
const operations = new Map()

const stored = () => readJson(STORE) ?? []
const no = (message) => ({ success: false, message })

function keep(bases) {
  writeText(STORE, JSON.stringify(bases))
  return { success: true, message: 'Done' }
}

function index(name, path) {
  const id = randomUUID().slice(0, 8)
  const timer = setInterval(() => {
    if (existsSync(join(path, 'slow'))) return
    subcommands.cancel({ operationId: id })
    const base = { id: randomUUID(), name, path, item_count: readdirSync(path).length }
    keep([...stored().filter((each) => each.path !== path), base])
  }, 50)
  const entry = { id, name, item_count: 0, indexing: true, items_display: '42% · ETA 3s' }
  operations.set(id, { timer, entry })
  return { success: true, message: `Indexing '${name}' in background` }
}

const subcommands = {
  show: () => ({
    success: true,
    entries: [...stored(), ...[...operations.values()].map(({ entry }) => entry)],
  }),
  add({ name, path }) {
    if (!name || !path) return no('Usage: add <name> <path>')
    return isAbsolute(path) && existsSync(path) ? index(name, path) : no(`No such path: ${path}`)
  },
  update({ path }) {
    const base = stored().find((each) => each.path === path)
    return base ? index(base.name, path) : no(`No context with path ${path}`)
  },
  remove({ target }) {
    const others = stored().filter(({ name, path }) => target !== name && target !== path)
    return others.length < stored().length ? keep(others) : no(`Not found: ${target}`)
  },
  cancel({ operationId }) {
    clearInterval(operations.get(operationId)?.timer)
    return operations.delete(operationId) ? { success: true } : no('No such operation')
  },
}

function knowledge(params) {
  return subcommands[params.subcommand]?.(params) ?? no(`Unknown subcommand: ${params.subcommand}`)
}

export const knowledgeMethods = knobs.lacksFeatures ? {} : { '_kiro/knowledge': knowledge }
