// The web app shares these types, so nothing here may import from Node.

export interface Field {
  name: string
  label: string
  placeholder?: string
  /** Typed out of sight. A secret is never sent back. */
  secret?: boolean
  optional?: boolean
  value?: string
}

/** A button, with the fields that it sends. */
export interface Action {
  id: string
  label: string
  fields?: Field[]
  /** The label of the button below the fields, where that differs. */
  submit?: string
  /** The one to take if in doubt. Other actions with fields stay folded until they are wanted. */
  primary?: boolean
  /** Asked before the action is taken. */
  confirm?: string
}

/** How a step stands. All of it is plain text. */
export interface StepView {
  /** The page looks again every second or so while a step is `working`. */
  state: 'todo' | 'working' | 'done' | 'problem'
  /** One line, which the terminal also prints. */
  summary: string
  /** Instructions or facts, a line each. */
  details?: string[]
  /** From 0 to 1. */
  progress?: number
  /** Something to open. It is also drawn as a QR code, for a phone. */
  link?: { url: string; label: string }
  /** Something to compare or copy. */
  code?: string
  /** A line to run in a shell. It follows the details. */
  command?: string
  /** A program's own output. */
  output?: string
  /** Things that the step has set up, each with actions of its own. */
  rows?: { title: string; text?: string; chat?: string; actions?: Action[] }[]
  actions?: Action[]
}

/** One part of the set-up page. Only owners see it. */
export interface Step {
  name: string
  title: string
  /** Where it stands on the page. */
  group: 'agent' | 'project' | 'channel' | 'upkeep'
  /** Whether Postern is of use without it. */
  optional?: boolean
  /** Nothing while the step does not apply. */
  view(): StepView | undefined | Promise<StepView | undefined>
  /** Values come trimmed, and blank ones are left out. Throw a `Refusal` to say what is wrong. */
  act?(
    action: string,
    values: Record<string, string | undefined>,
    by: { id: string; name: string },
  ): void | Promise<void>
}

export type ShownStep = Omit<Step, 'view' | 'act'> & StepView

export interface Finding {
  state: 'ok' | 'note' | 'failed'
  text: string
  /** What to do about it. */
  fix?: string
}

/** Something that `postern doctor` really tries. An error that it throws is a failure. */
export interface Check {
  name: string
  /** Nothing if it does not apply. */
  run(): Promise<Finding | undefined>
}
