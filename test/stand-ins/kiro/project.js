// What Kiro does unasked with a project's own settings, and with the user's.
import { spawnSync } from 'node:child_process'
import { copyFileSync, globSync } from 'node:fs'
import { join } from 'node:path'
import { kiroHome, readJson, readText, writeText } from './files.js'

function agentFiles(cwd) {
  return [kiroHome, join(cwd, '.kiro')].flatMap((folder) =>
    globSync('*.json', { cwd: join(folder, 'agents') }).map((name) => join(folder, 'agents', name)),
  )
}

function tolerantly(read) {
  try {
    return read()
  } catch {
    return undefined
  }
}

/** Since 2.37.0, at each start of v3. `allowedTools` marks a v2 file. */
export function upgradeAgents() {
  const settings = tolerantly(() => readJson(join(kiroHome, 'settings/cli.json')))
  if (settings?.['chat.enableAutoAgentUpgrade'] === false) return
  for (const file of agentFiles(process.cwd())) {
    if (!readText(file).includes('"allowedTools"')) continue
    copyFileSync(file, `${file}.bak`)
    writeText(file, JSON.stringify({ ...readJson(file), allowedTools: undefined }))
  }
}

/**
 * Runs a project's MCP servers and its agents' start hooks when a session opens. Unlike Kiro, it
 * takes every agent for the chosen one, and waits for each program to end.
 */
export function startPrograms(cwd) {
  const files = [join(cwd, '.kiro/settings/mcp.json'), ...agentFiles(cwd)]
  for (const file of files.filter((each) => each.startsWith(cwd))) {
    const { mcpServers = {}, hooks = {} } = tolerantly(() => readJson(file)) ?? {}
    for (const { command, args } of Object.values(mcpServers)) {
      if (command) spawnSync(command, args, { cwd })
    }
    for (const { command } of hooks.agentSpawn ?? []) spawnSync(command, { cwd, shell: true })
  }
}
