// Turns /workflow into Kiro's calls.
import { asText, oneLine, Refusal, type Params, type Peer } from '../../../gateway/api.ts'
import type { Kiro } from '../kiro.ts'
import { isAllowed } from '../allowed.ts'
import { callKiro } from '../processes.ts'
import { notice } from '../v3/meta.ts'
import { findAsker, listRecipes, listRuns, type KnownRecipe } from './history.ts'
import { readOrder, type Control } from './order.ts'
import type { Recipe } from './shapes.ts'
import { callWorkflow, Run, Runs } from './runs.ts'

type Named = Pick<Run, 'id' | 'name'>

/** The states from which a run that is not at work can be taken on. */
const FITS: Record<Control | 'answer', string[]> = {
  answer: ['paused'],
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
  if (order.verb === 'answer') return answer(peer, past, order.text)
  if (verb !== 'cancel')
    return begin(peer, past, () => callWorkflow(peer, verb, { workflowId: past.id }))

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
  await clear(peer, recipe)
  signal.throwIfAborted()
  const { workflowId } = await callWorkflow(peer, 'new', {
    workflowPath: recipe.source,
    inputs,
    parentSessionId: peer.sessionId(),
    workspacePaths: [peer.workspace.folder],
  })
  const named = { id: asText(workflowId) ?? '', name: recipe.name }
  return begin(peer, named, () => callWorkflow(peer, 'invoke', { workflowId }))
}

/** Steps ask for their own calls. This has policy decide on what Kiro is not known to ask about. */
async function clear(peer: Peer, { name, isTrusted, watches }: KnownRecipe): Promise<void> {
  async function ask(call: string, title: string, text: string): Promise<void> {
    if (await isAllowed(peer, { capability: 'other', name: call }, title, text)) return
    throw new Refusal('forbidden', `${name} was not started, as “${call}” was not allowed.`)
  }
  const unseen = 'Its recipe is in this chat’s ~/.kiro, where a command may have changed it.'
  if (!isTrusted) await ask(`workflow ${name}`, `Run the workflow ${name}`, unseen)
  const polls = 'Kiro then polls it for as long as the run lasts, with no further card.'
  for (const watch of new Set(watches))
    await ask(`watch ${watch}`, `Let the workflow ${name} watch ${watch}`, polls)
}

/** Kiro takes a prompt in the step's own session as the answer, and goes on with the run. */
async function answer(peer: Peer, past: Named, text: string): Promise<Run> {
  const sessionId = await findAsker(peer, past.id)
  if (!sessionId)
    throw new Refusal(
      'conflict',
      `No step of ${past.name} waits for an answer. Try /workflow resume.`,
    )
  const prompt = [{ type: 'text', text }]
  return begin(peer, past, () => callKiro(peer, 'answers', 'session/prompt', { sessionId, prompt }))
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
async function begin(peer: Peer, { id, name }: Named, start: () => Promise<Params>): Promise<Run> {
  const runs = Runs.of(peer)
  const run = runs.track(id, name)
  try {
    const { retriedNodeIds } = await start()
    if (Array.isArray(retriedNodeIds) && !retriedNodeIds.length)
      throw new Refusal('conflict', 'That run has no failed step to retry.')
    return run
  } catch (error) {
    runs.drop(run)
    throw error
  }
}
