// Turns /workflow into Kiro's calls.
import { asText, oneLine, Refusal, type Params, type Peer } from '../../../gateway/api.ts'
import type { Kiro } from '../kiro.ts'
import { notice } from '../v3/meta.ts'
import { listRecipes, listRuns } from './history.ts'
import { readOrder, type Control } from './order.ts'
import type { Recipe } from './shapes.ts'
import { callWorkflow, Run, Runs } from './runs.ts'

/** The states from which a run that is not at work can be taken on. */
const FITS: Record<Control, string[]> = {
  pause: [],
  resume: ['paused', 'interrupted'],
  retry: ['failed', 'aborted'],
  cancel: ['paused', 'interrupted'],
}

/** Pauses or cancels a run that is at work, ahead of the queue. Returns its name, if there was one. */
export async function interrupt(
  kiro: Kiro,
  chat: string,
  verb: 'pause' | 'cancel',
  id?: string,
): Promise<string | undefined> {
  const workspace = await kiro.host.chats.workspace(chat)
  const peer = kiro.processes.all().find((each) => each.workspace.id === workspace.id)
  const run = peer && [...Runs.of(peer).live.values()].findLast((each) => !id || each.id === id)
  if (!run && verb === 'pause')
    throw new Refusal('conflict', 'No such workflow is running in this chat.')
  if (!peer || !run) return undefined
  if (verb === 'cancel') await Runs.of(peer).cancel(run)
  else await callWorkflow(peer, 'pause', { workflowId: run.id })
  return run.name
}

/** Begins what a turn was asked to do. Returns the run, which may be over already. */
export async function carryOut(peer: Peer, args: string, signal: AbortSignal): Promise<Run> {
  const order = readOrder(args)
  if (order.verb === 'run') return launch(peer, order.name, order.inputs, signal)
  const { verb, id } = order
  const past = (await listRuns(peer)).find((run) =>
    id ? run.id === id : FITS[verb].includes(run.status),
  )
  if (!past)
    throw new Refusal('not_found', `There is no such run to ${verb}. /workflow lists the latest.`)
  if (!FITS[verb].includes(past.status))
    throw new Refusal('conflict', `That run is ${past.status}, so there is nothing to ${verb}.`)
  // A process knows only the runs that it began.
  await callWorkflow(peer, 'load', { workflowId: past.id, workspacePaths: [peer.workspace.folder] })
  signal.throwIfAborted()
  if (verb !== 'cancel') return begin(peer, past.id, past.name, verb)

  await callWorkflow(peer, 'cancel', { workflowId: past.id })
  peer.emit({ type: 'offer', about: past.id })
  peer.emit(notice('info', `The workflow ${past.name} was cancelled.`))
  const run = Object.assign(new Run(past.id, past.name), { status: 'aborted', isCancelled: true })
  run.over.resolve()
  return run
}

async function launch(
  peer: Peer,
  name: string,
  given: Record<string, string>,
  signal: AbortSignal,
): Promise<Run> {
  const recipes = await listRecipes(peer)
  const recipe = recipes.find((each) => each.name.toLowerCase() === name.toLowerCase())
  if (!recipe) {
    const names = recipes.map((each) => each.name).join(', ')
    throw new Refusal(
      'not_found',
      `There is no workflow “${oneLine(name, 80)}”. These are: ${names}.`,
    )
  }
  if (recipe.problem) throw new Refusal('invalid', `${recipe.name} cannot run: ${recipe.problem}`)
  const inputs = inputsFor(recipe, given)
  signal.throwIfAborted()
  const { workflowId } = await callWorkflow(peer, 'new', {
    workflowPath: recipe.source,
    inputs,
    parentSessionId: peer.sessionId(),
    workspacePaths: [peer.workspace.folder],
  })
  return begin(peer, asText(workflowId) ?? '', recipe.name, 'invoke')
}

function inputsFor({ name, inputs }: Recipe, given: Record<string, string>): Params {
  const values = new Map(Object.entries(given).map(([key, value]) => [key.toLowerCase(), value]))
  const names = inputs.map((input) => input.name)
  const stray = [...values.keys()].find((key) => !names.some((each) => each.toLowerCase() === key))
  if (stray) {
    const takes = names.length ? `It takes ${names.join(', ')}.` : 'It takes none.'
    throw new Refusal(
      'invalid',
      `${name} has no input ${stray}. ${takes} Put a value in quotes if it has an = in it.`,
    )
  }
  const missing = inputs.find((input) => input.required && !values.get(input.name.toLowerCase()))
  if (missing)
    throw new Refusal('invalid', `${name} needs its input ${missing.name}, as in ${missing.name}=…`)
  return Object.fromEntries(names.map((each) => [each, values.get(each.toLowerCase()) ?? '']))
}

/** The run is known first, as Kiro may report on it before it replies. */
async function begin(peer: Peer, workflowId: string, name: string, verb: string): Promise<Run> {
  const runs = Runs.of(peer)
  const run = runs.track(workflowId, name)
  try {
    const { retriedNodeIds } = await callWorkflow(peer, verb, { workflowId })
    if (Array.isArray(retriedNodeIds) && !retriedNodeIds.length)
      throw new Refusal('conflict', 'That run has no failed step to retry.')
    return run
  } catch (error) {
    runs.drop(run)
    throw error
  }
}
