import { requireOwner, type Person } from '../access/people.ts'
import { messageOf, Refusal } from '../errors.ts'
import type { Registry } from '../plugin/registry.ts'
import type { ShownStep, Step, StepView } from './contract.ts'

const GROUPS: Step['group'][] = ['agent', 'project', 'channel', 'upkeep']

/** The set-up page's steps, whoever added them. */
export class Steps {
  constructor(
    private readonly registry: Registry<Step>,
    /** Resolves once the plugins whose settings changed have started again. */
    private readonly settled: () => Promise<unknown>,
  ) {}

  async all(): Promise<ShownStep[]> {
    await this.settled()
    const steps = GROUPS.flatMap((group) =>
      this.registry.all().filter((step) => step.group === group),
    )
    const shown = steps.map(async (step) => {
      const { name, title, group, optional } = step
      const view = await viewOf(step)
      return view ? [{ name, title, group, optional, ...view }] : []
    })
    return (await Promise.all(shown)).flat()
  }

  async act(
    name: string,
    action: string,
    given: Record<string, string>,
    by: Person,
  ): Promise<void> {
    requireOwner(by, 'set Postern up')
    const step = this.registry.get(name)
    const view = step && (await viewOf(step))
    const actions = [view, ...(view?.rows ?? [])].flatMap((each) => each?.actions ?? [])
    const offered = actions.find(({ id }) => id === action)
    if (!step?.act || !offered) throw new Refusal('conflict', 'That is no longer on offer.')

    const values = (offered.fields ?? []).map(({ name: field, label, optional }) => {
      const value = given[field]?.trim() || undefined
      if (!value && !optional) throw new Refusal('invalid', `${label} is needed.`)
      return [field, value] as const
    })
    try {
      await step.act(action, Object.fromEntries(values), by)
    } catch (error) {
      throw error instanceof Refusal ? error : new Refusal('unavailable', messageOf(error))
    }
  }
}

async function viewOf(step: Step): Promise<StepView | undefined> {
  try {
    return await step.view()
  } catch (error) {
    return { state: 'problem', summary: messageOf(error) }
  }
}
