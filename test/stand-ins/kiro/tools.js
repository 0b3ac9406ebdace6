// The v3 engine's tools, with their approvals, questions and the supervised review.
import { randomUUID } from 'node:crypto'
import { rmSync } from 'node:fs'
import { relative, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { knobs, readText, writeText } from './files.js'
import { afterTool, fireHooks } from './hooks.js'
import { notify, request } from './rpc.js'
import { runCommand, split, unescape } from './script.js'

const ACCEPT = { optionId: 'accept', name: 'Allow', kind: 'allow_once' }
const REJECT = { optionId: 'reject', name: 'Deny', kind: 'reject_once' }
const OPTIONS = [
  ACCEPT,
  { optionId: 'always-accept', name: 'Always allow', kind: 'allow_always' },
  REJECT,
  { optionId: 'always-reject', name: 'Always deny', kind: 'reject_always' },
]

class Call {
  id = `tooluse_${randomUUID()}`

  constructor(turn, fields, kiro) {
    Object.assign(this, { turn, fields, kiro: { agentSubtaskId: turn.subtask, ...kiro } })
    if (!turn.unannounced) this.send('tool_call', { status: 'pending', ...fields })
    turn.unannounced = false
  }

  send(sessionUpdate, fields) {
    if (this.turn.aborted) return
    this.turn.session.update({ sessionUpdate, toolCallId: this.id, ...fields }, this.kiro)
  }

  update(status, fields) {
    this.send('tool_call_update', { status, rawInput: this.fields.rawInput, ...fields })
  }

  finish(status, rawOutput, content) {
    const text = { type: 'content', content: { type: 'text', text: JSON.stringify(rawOutput) } }
    this.update(status, { title: this.fields.title, rawOutput, content: content ?? [text] })
    this.turn.boundary()
  }

  async interact(method, params) {
    const { session } = this.turn
    session.info('pending_interaction', { toolCallId: this.id })
    const reply = await request(method, { sessionId: session.id, ...params })
    const outcome = reply.result?.outcome?.outcome
    session.info('interaction_resolved', { toolCallId: this.id, outcome })
    return reply
  }

  /** The request has no kind, input or diff. */
  permission(title, options, kiro) {
    const toolCall = { toolCallId: this.id, status: 'pending', title }
    return this.interact('session/request_permission', {
      toolCall,
      options,
      _meta: kiro && { kiro },
    })
  }

  async approved(toolId, capability, resource) {
    const { turn } = this
    if (!(await fireHooks(turn, 'preToolUse', JSON.stringify(this.fields.rawInput), toolId))) {
      this.finish('failed', { message: 'A hook blocked this call.' })
      return false
    }
    const rule = turn.session.rules.decide(capability, resource)
    if (rule?.effect === 'allow') return true
    if (rule?.effect === 'deny') {
      this.finish('failed', { message: 'A rule denies this call.' })
      return false
    }
    const command = capability === 'shell' ? resource : undefined
    const consent = {
      capability: rule?.capability ?? capability,
      resource,
      askType: rule ? 'explicit' : 'implicit',
      workspaceRoot: turn.session.cwd,
    }
    const options = OPTIONS.filter(({ kind }) => !rule || kind !== 'allow_always')
    turn.session.asked = turn.line
    turn.session.save()
    const kiro = { toolId, command, consent, consentRound: 1 }
    const { result } = await this.permission(command ?? this.fields.title, options, kiro)
    if (turn.aborted) return false
    if (/^(always-)?accept$/.test(result?.outcome?.optionId)) return true
    const reason = result?._meta?.kiro?.rejectionReason
    this.finish('failed', { message: 'The user rejected this call.' })
    turn.say([reason ? `Denied, because: ${reason}` : 'Denied.'])
    return false
  }
}

function put(path, text) {
  if (text === undefined) rmSync(path, { force: true })
  else writeText(path, text)
}

async function edit(turn, { toolId, title, name, input, change }) {
  const path = resolve(turn.session.cwd, name)
  const kind = toolId === 'delete_file' ? 'delete' : 'edit'
  const rawInput = kind === 'delete' ? { targetFile: path, ...input } : { path, ...input }
  const fields = { title, kind, rawInput, locations: [{ path }] }
  const call = new Call(turn, { ...fields, status: 'in_progress' })
  if (toolId === 'str_replace') {
    call.update('pending', { content: [{ type: 'diff', path: '', oldText: '', newText: '' }] })
  }
  if (!(await call.approved(toolId, 'fs_write', relative(turn.session.cwd, path)))) return
  const before = readText(path)
  if (toolId === 'str_replace' && before?.split(input.oldStr).length !== 2) {
    return call.finish('failed', { message: 'oldStr must occur exactly once.' })
  }
  const newText = change(before)
  put(path, newText)
  turn.changes.push({ path, before, toolCallId: call.id })
  // The diff of a write has no old text, whatever the file held.
  const oldText = toolId === 'fs_write' ? '' : (before ?? '')
  const diff = { type: 'diff', path: pathToFileURL(path).href, oldText, newText }
  call.finish('completed', { message: `Changed ${path}` }, kind === 'edit' ? [diff] : undefined)
  await afterTool(turn, toolId, rawInput)
}

function writer(toolId, title, combine) {
  return (turn, rest) => {
    const [name, words] = split(rest)
    const text = `${unescape(words)}\n`
    const change = (before = '') => combine(before, text)
    return edit(turn, { toolId, title, name, input: { text }, change })
  }
}

export const toolSteps = {
  async run(turn, command) {
    const { session } = turn
    const rawInput = { command, description: 'Run a harmless check', run_in_background: false }
    const call = new Call(turn, { title: rawInput.description, kind: 'execute', rawInput })
    if (!(await call.approved('run_command', 'shell', command))) return
    call.update('in_progress')
    call.update('in_progress')
    const { output, exitCode } = await runCommand(command, session.cwd, (text) => {
      if (!session.client.declared.streamingShellContent || turn.aborted) return
      const content = { type: 'content', content: { type: 'text', text } }
      notify('_kiro/tools/content_chunk', { sessionId: session.id, toolCallId: call.id, content })
    })
    const message = `Output:\n${output}\n\nExit Code: ${exitCode}`
    call.finish(exitCode ? 'failed' : 'completed', { output, exitCode, message })
  },

  write: writer('fs_write', 'Write File', (_before, text) => text),
  append: writer('fs_append', 'Append to File', (before, text) => before + text),

  replace(turn, rest) {
    const [name, oldStr, newStr] = rest.split(' ').map(unescape)
    const input = { oldStr, newStr, replace_all: false }
    const change = (before) => before.split(oldStr).join(newStr)
    return edit(turn, { toolId: 'str_replace', title: 'Replace in File', name, input, change })
  },

  delete(turn, name) {
    const input = { explanation: 'The user asked for it.' }
    return edit(turn, { toolId: 'delete_file', title: 'Delete File', name, input, change() {} })
  },

  async read(turn, name) {
    const path = resolve(turn.session.cwd, name)
    const rawInput = { path, offset: null, limit: null }
    const call = new Call(turn, {
      title: 'Read File',
      kind: 'read',
      rawInput,
      locations: [{ path }],
    })
    if (!(await call.approved('read_file', 'fs_read', relative(turn.session.cwd, path)))) return
    const text = readText(path)
    call.finish(text === undefined ? 'failed' : 'completed', { message: text ?? 'No such file.' })
  },

  async mcp(turn, json) {
    const call = new Call(turn, { title: '@probe/echo', kind: 'other', rawInput: JSON.parse(json) })
    if (!(await call.approved('mcp_probe_echo', 'mcp', 'probe/echo'))) return
    call.finish('completed', { response: json, imageBase64Urls: [], message: json })
  },

  async tool(turn, path) {
    const [server, name] = path.split('/')
    const call = new Call(turn, { title: `@${path}`, kind: 'other', rawInput: {} })
    if (!(await call.approved(`mcp_${server}_${name}`, 'mcp', path))) return
    const response = (await turn.session.servers.send(server, 'tools/call', { name })).content[0]
      .text
    call.finish('completed', { response, imageBase64Urls: [], message: response })
    turn.say([response])
  },

  unannounced(turn, line) {
    turn.unannounced = true
    return turn.step(line)
  },

  async subagent(turn, prompt) {
    const [name, agentSubtaskId] = ['general-task-execution', randomUUID()]
    const fields = {
      title: `Sub-agent: ${name}`,
      kind: 'other',
      rawInput: { name, prompt, contextFiles: [] },
    }
    const call = new Call(turn, fields, { kind: 'agent-subtask', agentSubtaskId })
    if (!(await call.approved('invoke_sub_agent', 'subagent', name))) return
    turn.subtask = agentSubtaskId
    await turn.step(prompt)
    turn.subtask = undefined
    call.finish('completed', 'The helper is done.', [])
  },

  /** It carries on after a dismissal, unless the turn was cancelled first. */
  async ask(turn, rest) {
    const [question, ...titles] = rest.split(' | ')
    const call = new Call(turn, { title: question, kind: 'other' }, { toolId: 'user_input' })
    let answer
    if (turn.session.client.declared.userInput && !knobs.noUserInput) {
      const options = titles.map((title, index) => ({ title, recommended: index === 0 }))
      const params = { toolCallId: call.id, question, options }
      const { result } = await call.interact('_kiro/userInput', params)
      if (result?.action === 'answered') answer = result.answer
    } else {
      const options = titles.map((name, index) => ({
        optionId: `${call.id}-option-${index}`,
        name,
        kind: 'allow_once',
      }))
      const { result } = await call.permission(question, options)
      answer = options.find(({ optionId }) => optionId === result?.outcome?.optionId)?.name
    }
    call.update('completed')
    turn.boundary()
    turn.say([answer ? `You chose: ${answer}` : 'No answer, so I will guess.'])
  },
}

/** Returns whether the turn was accepted. An error reply counts as approval. */
export async function review(turn) {
  const files = turn.changes.map(({ path, toolCallId }) => ({
    path,
    snapshotUri: `kiro-snapshot-v2://${toolCallId}`,
    toolCallId,
  }))
  turn.unannounced = true
  const kiro = { type: 'turn_approval', executionId: randomUUID(), files }
  const { result, error } = await new Call(turn, {}).permission(
    'Review changes',
    [ACCEPT, REJECT],
    kiro,
  )
  if (error) return true
  const accepted = result.outcome?.optionId === 'accept'
  for (const { path, before, toolCallId } of turn.changes.toReversed()) {
    if (!accepted || !result._meta?.kiro?.fileDecisions?.[toolCallId]) put(path, before)
  }
  return accepted
}
