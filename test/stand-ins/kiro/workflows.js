// Workflows. Shapes are those recorded, or else reported. A recipe is a flat list of steps, each
// with a prompt in the words of script.js, and each runs in a session of its own. A run pauses or
// is cancelled only between steps, and then the parent begins a turn about it. A step whose
// prompt is `needs <question>` pauses the run, and a prompt to its session is then its new prompt.
import { randomUUID } from 'node:crypto'
import { globSync } from 'node:fs'
import { basename, join } from 'node:path'
import { kiroHome, knobs, readJson, writeText } from './files.js'
import { notify } from './rpc.js'
import { Session } from './session.js'
import { Turn } from './turn.js'

const BUNDLED = {
  name: 'investigate',
  description: 'Looks into a question, and writes a report.',
  inputs: { brief: 'prompt', report_path: 'file' },
  steps: [{ type: 'step', id: 'investigate', agent: 'wf-coder', prompt: 'say {{brief}}' }],
}
const fileOf = (id) => join(kiroHome, 'workflow-runs', `${id}.json`)

function readRecipe(source) {
  if (source === 'bundled://investigate') return BUNDLED
  if (!source?.endsWith('.workflow.json')) throw new Error(`Not a workflow: ${source}`)
  return readJson(source)
}

function planOf({ id, type, agent, handler, steps }) {
  return { nodeId: id, type, agentName: agent ?? handler, steps: steps?.map(planOf) }
}

function describe(source) {
  try {
    const { name, description, inputs = {}, steps } = readRecipe(source)
    return {
      name,
      description,
      source,
      inputs,
      plan: steps.map(planOf),
      builtIn: source.startsWith('bundled:'),
    }
  } catch (error) {
    return { name: basename(source, '.workflow.json'), source, validationError: error.message }
  }
}

function recipesIn(workspacePaths) {
  const roots = [...[...workspacePaths].map((path) => join(path, '.kiro')), kiroHome]
  const files = globSync(roots.map((root) => join(root, 'workflows/*.workflow.json')))
  return ['bundled://investigate', ...files].map(describe)
}

class Run {
  /** `paused` or `aborted`, once that has been asked for. */
  wanted
  isAtWork = false

  constructor(state, sessions, client) {
    Object.assign(this, { state, sessions, client })
  }

  set(status) {
    this.state.status = status
    writeText(fileOf(this.state.workflowId), JSON.stringify(this.state))
  }

  tell(event, fields) {
    const { workflowId, parentSessionId } = this.state
    notify(`_kiro/workflow/${event}`, { workflowId, parentSessionId, ...fields })
  }

  start() {
    Object.assign(this, { wanted: undefined, isAtWork: true })
    this.set('running')
    setImmediate(() => void this.work())
    return { workflowId: this.state.workflowId, status: 'running' }
  }

  async work() {
    const { workflowName, inputs, root } = this.state
    this.tell('run_start', { workflowName, inputs })
    for (const node of root.children.filter(({ status }) => status !== 'completed')) {
      if (this.wanted) break
      await this.step(node)
      if (node.status === 'failed') return this.end('failed')
      if (node.status === 'paused')
        return this.end('paused', 'Step requested user input via send_message.')
    }
    this.end(this.wanted ?? 'completed')
  }

  async step(node) {
    const { workflowId, workspacePath, inputs } = this.state
    const { nodeId, agentName } = node
    const about = { nodeId, nodePath: [workflowId, nodeId] }
    node.status = 'running'
    this.tell('node_start', { ...about, type: 'step', agentName })
    const session = new Session(`sess_${randomUUID()}`, workspacePath, this.client)
    this.sessions.set(session.id, session)
    session.open()
    this.tell('node_start', { ...about, type: 'step', agentName, sessionId: session.id })
    const prompt = node.prompt.replace(/{{(\w+)}}/g, (_, key) => inputs[key])
    if (prompt.startsWith('needs ')) return this.ask(node, session, prompt.slice(6))
    try {
      const { stopReason } = await new Turn(session).prompt([prompt])
      Object.assign(node, {
        status: stopReason === 'cancelled' ? 'aborted' : 'completed',
        failureReason: undefined,
      })
    } catch (error) {
      Object.assign(node, { status: 'failed', failureReason: error.message })
    }
    this.set('running')
    this.tell('node_complete', { ...about, status: node.status, failureReason: node.failureReason })
  }

  ask(node, { id: callerSessionId }, message) {
    const { workflowId, parentSessionId: sessionId } = this.state
    const about = { sessionId, callerSessionId, workflowId, nodeId: node.nodeId }
    notify('_kiro/session/notify', { ...about, sender: 'step', severity: 'warning', message })
    Object.assign(node, {
      status: 'paused',
      completionSignal: 'need_input',
      sessionId: callerSessionId,
    })
  }

  end(status, pauseReason = 'Paused on request.') {
    this.isAtWork = false
    this.set(status)
    if (status === 'paused') this.tell('paused', { pauseReason })
    this.tell('run_complete', { status, finalState: this.state })
    const parent = this.sessions.get(this.state.parentSessionId)
    const report = () =>
      parent.turn ?? new Turn(parent).run(['sleep 600', `say The run is ${status}.`])
    if (parent) setTimeout(report, 10)
  }
}

export function workflowMethods(sessions, client) {
  const runs = new Map()

  function find({ workflowId }) {
    if (!runs.has(workflowId)) throw new Error(`Workflow '${workflowId}' is not loaded`)
    return runs.get(workflowId)
  }

  function stateOf({ workflowId }) {
    const state = runs.get(workflowId)?.state ?? readJson(fileOf(workflowId))
    if (!state) throw new Error(`Workflow '${workflowId}' not found`)
    return state
  }

  function create({ workflowPath, inputs, parentSessionId, workspacePaths: [workspacePath] }) {
    const { name: workflowName, steps } = readRecipe(workflowPath)
    const workflowId = `wf_${randomUUID().replaceAll('-', '').slice(0, 16)}`
    const children = steps.map(({ id, agent, prompt = 'say watched' }) => ({
      nodeId: id,
      type: 'step',
      status: 'pending',
      agentName: agent,
      prompt,
    }))
    const root = { nodeId: workflowId, type: 'sequence', children }
    const createdAt = new Date().toISOString()
    const state = {
      workflowId,
      workflowName,
      inputs,
      root,
      createdAt,
      parentSessionId,
      workspacePath,
    }
    runs.set(workflowId, new Run(state, sessions, client))
    find(state).set('running')
    return { workflowId, initialState: state }
  }

  function restart(params, from) {
    const run = find(params)
    if (run.isAtWork || !from.includes(run.state.status))
      throw new Error(`The run is ${run.state.status}`)
    return run.start()
  }

  /** The model's tool, which asks no permission. */
  client.runWorkflow = ({ session, say }, name) => {
    if (!session.settings?.workflows?.enabled) return say(['I have no tool for workflows.'])
    const workspacePaths = [session.cwd]
    const workflowPath = recipesIn(workspacePaths).find((each) => each.name === name).source
    const run = find(
      create({ workflowPath, inputs: {}, parentSessionId: session.id, workspacePaths }),
    )
    run.start()
    return new Promise((resolve) => setImmediate(resolve))
  }

  /** Nothing unless the session is that of a step which waits for an answer. */
  client.answerStep = (sessionId, prompt) => {
    for (const run of runs.values()) {
      const node = run.state.root.children.find((each) => each.status === 'paused')
      if (node?.sessionId !== sessionId) continue
      Object.assign(node, { prompt, completionSignal: undefined })
      return run.start()
    }
  }

  const methods = {
    listRecipes: ({ workspacePaths }) => ({ recipes: recipesIn(workspacePaths) }),
    list({ workspacePaths }) {
      const states = globSync(fileOf('*'))
        .map(readJson)
        .filter(({ workspacePath }) => workspacePaths.includes(workspacePath))
      return {
        runs: states.map(({ workflowId, workflowName: name, status, createdAt }) => ({
          workflowId,
          name,
          status,
          createdAt,
        })),
      }
    },
    new: create,
    invoke: (params) => find(params).start(),
    inspect: (params) => ({ workflowId: params.workflowId, state: stateOf(params) }),
    load(params) {
      const state = stateOf(params)
      if (!runs.has(state.workflowId)) runs.set(state.workflowId, new Run(state, sessions, client))
      return { workflowId: state.workflowId, state }
    },
    pause(params) {
      find(params).wanted = 'paused'
      return { paused: true }
    },
    resume: (params) => restart(params, ['paused', 'running']),
    retry(params) {
      const nodes = find(params).state.root.children.filter(({ status }) => status !== 'completed')
      return {
        ...restart(params, ['failed', 'aborted']),
        retriedNodeIds: nodes.map(({ nodeId }) => nodeId),
      }
    },
    cancel(params) {
      const run = find(params)
      const previousStatus = run.state.status
      run.wanted = 'aborted'
      if (!run.isAtWork) run.end('aborted')
      return { ok: true, previousStatus }
    },
  }
  const offered = knobs.lacksFeatures ? [] : Object.entries(methods)
  return Object.fromEntries(offered.map(([verb, method]) => [`_kiro/workflow/${verb}`, method]))
}
