import { globSync } from 'node:fs'
import { capabilities, type Gap } from '../../gateway/api.ts'

/** An administrator's rules outrank Postern's, and none of these agents can list what is in force. */
export function machineGaps(pattern: string): Gap[] {
  const [file] = globSync(pattern)
  const why = `This machine’s rules for the agent (${file}) outrank Postern’s, and may allow calls unasked. Remove them to be asked about everything.`
  return file ? everyGap(why) : []
}

export function everyGap(why: string): Gap[] {
  return capabilities.map((capability) => ({ capability, why }))
}
