import type { Dialect, Gap, Program, Workspace } from '../../gateway/api.ts'

/** What is known of an agent before it is used. */
export interface Profile {
  name: string
  label: string
  command: string
  /** A sentence on how to get `command`. */
  install: string
  /** The variable of a setting that it cannot run without, if that is not set. */
  lacks?: string
  /** As for `Agent`. */
  config: string[]
  /** A new one for each process. Its code is loaded when the agent first starts. */
  driver(): Promise<Driver>
}

/** How an agent reaches its model. It is given nothing of another's. */
export interface Access {
  key?: string
  url?: string
  model?: string
}

/** How an agent is made to ask, and how its calls are read. */
export interface Driver {
  /** Writes its settings at each start, so that nothing left by an earlier turn stays in force. */
  prepare(workspace: Workspace): Promise<Pick<Program, 'args' | 'env'>>
  /** The modes in which it asks, the first being the one to start in. None if they are not known. */
  modes: string[]
  /** Prompts at which it would act with no card. The first group names what is refused. */
  refuses?: RegExp
  /** Nothing if it is not known what the agent does unasked. */
  gaps(): Gap[] | undefined
  /** Where else it departs from plain ACP. Called once for each process. */
  dialect?(): Pick<Dialect, 'call' | 'translate' | 'ask'>
}
