import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { AgentError, findProgram } from '../../../gateway/api.ts'
import type { Shelf } from './shelf.ts'

// The gateway moves to its state folder once the plugins have been imported.
const STARTED_IN = process.cwd()

export interface Binary {
  bin: string
  source: 'named by POSTERN_KIRO_BIN' | 'found on the PATH' | 'downloaded by Postern'
}

/** Nothing if Kiro has yet to be downloaded. Throws if the setting names what is not there. */
export function locate(setting: string | undefined, shelf: Shelf): Binary | undefined {
  if (setting) return { bin: locateNamed(setting), source: 'named by POSTERN_KIRO_BIN' }
  const onPath = findProgram('kiro-cli')
  if (onPath) return { bin: onPath, source: 'found on the PATH' }
  const [copy] = shelf.copies()
  return copy && { bin: copy.bin, source: 'downloaded by Postern' }
}

function locateNamed(bin: string): string {
  const isPath = bin.includes('/')
  const wanted = isPath ? resolve(STARTED_IN, bin.replace(/^~(?=\/)/, homedir)) : bin
  const found = findProgram(wanted)
  if (found) return found
  const cause = isPath ? `${wanted} is not an executable file` : `${bin} is not on the PATH`
  const cure = 'Correct POSTERN_KIRO_BIN, or unset it to have Postern download Kiro.'
  throw new AgentError('missing', `Kiro is not installed: ${cause}. ${cure}`)
}
