// `kiro-cli settings`.
import { join } from 'node:path'
import { kiroHome, readJson, refuse, writeText } from './files.js'

export function settings([key, value]) {
  const file = join(kiroHome, 'settings/cli.json')
  const stored = readJson(file) ?? {}
  if (key === 'list') return console.log(JSON.stringify(stored))
  if (value === undefined) {
    return key in stored ? console.log(stored[key]) : refuse(`No value associated with ${key}`, 1)
  }
  if (key === '--delete') delete stored[value]
  else stored[key] = /^(true|false|\d+)$/.test(value) ? JSON.parse(value) : value
  writeText(file, JSON.stringify(stored, null, 2))
}
