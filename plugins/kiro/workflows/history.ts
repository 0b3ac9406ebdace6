// What Kiro knows of recipes and runs.
import { asObject, asObjects, asText, type Params, type Peer } from '../../../gateway/api.ts'
import type { PastRun, Recipe, Step } from './shapes.ts'
import { callWorkflow, Runs } from './runs.ts'

function list(peer: Peer, verb: string): Promise<Params> {
  return callWorkflow(peer, verb, { workspacePaths: [peer.workspace.folder] })
}

/** Kiro's own, and the project's, which an owner has approved. The agent can write any other. */
export async function listRecipes(peer: Peer): Promise<(Recipe & { source: string })[]> {
  const { recipes } = await list(peer, 'listRecipes')
  const trusted = ['bundled://', `${peer.workspace.folder}/.kiro/workflows/`]
  return asObjects(recipes)
    .map((recipe) => ({
      name: asText(recipe.name) ?? '',
      source: asText(recipe.source) ?? '',
      description: asText(recipe.description),
      builtIn: recipe.builtIn === true,
      inputs: Object.entries(asObject(recipe.inputs)).map(([name, kind]) => ({
        name,
        required: kind === 'prompt',
      })),
      problem: asText(recipe.validationError),
    }))
    .filter(({ source }) => trusted.some((start) => source.startsWith(start)))
    .toSorted((one, other) => Number(one.builtIn) - Number(other.builtIn))
}

/** The latest first. One that was running when its process ended is still stored as running. */
export async function listRuns(peer: Peer): Promise<PastRun[]> {
  const { live } = Runs.of(peer)
  const wasLive = new Set(live.keys())
  const { runs } = await list(peer, 'list')
  return asObjects(runs)
    .map((run) => {
      const [id, status] = [asText(run.workflowId) ?? '', asText(run.status) ?? 'unknown']
      return {
        id,
        name: asText(run.name ?? run.workflowName) ?? id,
        status: status === 'running' && !live.has(id) && !wasLive.has(id) ? 'interrupted' : status,
        startedAt: Date.parse(asText(run.createdAt) ?? '') || 0,
      }
    })
    .toSorted((one, other) => other.startedAt - one.startedAt)
}

export async function listSteps(peer: Peer, workflowId: string): Promise<Step[]> {
  const { state } = await callWorkflow(peer, 'inspect', { workflowId })
  return stepsUnder(asObject(asObject(state).root))
}

function stepsUnder({ children }: Params): Step[] {
  return asObjects(children).flatMap((node) =>
    node.children
      ? stepsUnder(node)
      : {
          name: asText(node.nodeId) ?? '',
          status: asText(node.status) ?? 'unknown',
          note: asText(node.failureReason) || asText(node.capturedOutput) || undefined,
        },
  )
}
