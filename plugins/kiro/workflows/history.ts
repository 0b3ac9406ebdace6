// What Kiro knows of recipes and runs.
import { asObject, asObjects, asText, type Params, type Peer } from '../../../gateway/api.ts'
import type { PastRun, Recipe, Step } from './shapes.ts'
import { awaitsAnswer, callWorkflow, Runs } from './runs.ts'

export interface KnownRecipe extends Recipe {
  source: string
  /** Kiro's own, or the project's, which an owner has approved. The agent can write any other. */
  isTrusted: boolean
  /** What its `watch` steps poll, such as `github-pr`. */
  watches: string[]
}

function list(peer: Peer, verb: string): Promise<Params> {
  return callWorkflow(peer, verb, { workspacePaths: [peer.workspace.folder] })
}

export async function listRecipes(peer: Peer): Promise<KnownRecipe[]> {
  const { recipes } = await list(peer, 'listRecipes')
  const trusted = ['bundled://', `${peer.workspace.folder}/.kiro/workflows/`]
  return asObjects(recipes)
    .map((recipe) => ({
      name: asText(recipe.name) ?? '',
      source: asText(recipe.source) ?? '',
      isTrusted: trusted.some((start) => String(recipe.source).startsWith(start)),
      description: asText(recipe.description),
      builtIn: recipe.builtIn === true,
      inputs: Object.entries(asObject(recipe.inputs)).map(([name, kind]) => ({
        name,
        required: kind === 'prompt',
      })),
      problem: asText(recipe.validationError),
      watches: nodesIn(recipe.plan)
        .filter(({ type }) => type === 'watch')
        .map(({ agentName }) => asText(agentName) ?? 'something'),
    }))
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
  return nodesIn([(await inspect(peer, workflowId)).root]).map((node) => ({
    name: asText(node.nodeId) ?? '',
    status: asText(node.status) ?? 'unknown',
    note: asText(node.failureReason) || asText(node.capturedOutput) || undefined,
  }))
}

/** The session of the step that waits for an answer. */
export async function findAsker(peer: Peer, workflowId: string): Promise<string | undefined> {
  const state = await inspect(peer, workflowId)
  const paused = nodesIn([state.root]).filter(({ status }) => status === 'paused')
  const asker = paused.find(({ completionSignal }) => completionSignal === 'need_input')
  return asText((asker ?? (awaitsAnswer(state) ? paused[0] : undefined))?.sessionId)
}

async function inspect(peer: Peer, workflowId: string): Promise<Params> {
  const { state } = await callWorkflow(peer, 'inspect', { workflowId })
  return asObject(state)
}

/** The leaves of a recipe's plan, or of a run's state. */
function nodesIn(nodes: unknown): Params[] {
  return asObjects(nodes).flatMap((node): Params[] => {
    const inner = node.children ?? node.steps ?? node.branches
    return inner ? nodesIn(inner) : [node]
  })
}
