// A v3 session: its options, its history on disk, and the updates that name it.
import { join } from 'node:path'
import { bucketOf, kiroHome, knobs, readJson, readText, writeText } from './files.js'
import { Servers } from './mcp.js'
import { startPrograms } from './project.js'
import { notify } from './rpc.js'
import { Rules } from './rules.js'

const MODES = { vibe: 'Default', spec: 'Spec', plan: 'Plan', autonomous: 'Autonomous' }
export const MODELS = {
  auto: { name: 'Auto' },
  'claude-opus-5': { name: 'Claude Opus 5', effortLevels: ['low', 'medium', 'high', 'max'] },
  'claude-sonnet-5': { name: 'Claude Sonnet 5', effortLevels: ['low', 'medium', 'high'] },
}

function isUsers([update]) {
  return update.sessionUpdate === 'user_message_chunk'
}

export class Session {
  mode = 'vibe'
  model = 'auto'
  autopilot = knobs.supervised ? 'off' : 'on'
  contentCollection = 'enabled'
  /** The updates that a load replays. */
  history = []
  steers = []
  modelsListed = false

  constructor(id, cwd, client) {
    Object.assign(this, { id, cwd, client })
    this.file = join(kiroHome, 'sessions', bucketOf(cwd), id, 'session.json')
    this.messages = join(this.file, '../messages.jsonl')
  }

  /** What the user has said, as the model knows it. */
  get heard() {
    return this.history.filter(isUsers).map(([update]) => update.content.text)
  }

  /** Neither the effort nor content collection is stored. */
  save() {
    const { mode, model, asked } = this
    writeText(this.file, JSON.stringify({ workspacePaths: [this.cwd], mode, model, asked }))
    writeText(this.messages, this.history.map((entry) => `${JSON.stringify(entry)}\n`).join(''))
  }

  /** A session that names another folder is not found. */
  restore() {
    const stored = knobs.forgetSessions ? undefined : readJson(this.file)
    if (stored?.workspacePaths[0] !== this.cwd) return false
    const lines = readText(this.messages).split('\n').slice(0, -1)
    Object.assign(this, stored, { history: lines.map((line) => JSON.parse(line)) })
    this.set('model', this.model)
    return true
  }

  /** The history for a fork. A user's message is kept together with its whole answer. */
  historyThrough(messageId) {
    const { history } = this
    if (!history.length) throw new Error('No effective messages to fork from')
    if (!messageId || knobs.forksWhole) return history
    const at = history.findLastIndex(([, kiro]) => kiro.messageId === messageId)
    if (at < 0) throw new Error('Message not found')
    if (!isUsers(history[at])) return history.slice(0, at + 1)
    const next = history.findIndex((entry, index) => index > at && isUsers(entry))
    return next < 0 ? history : history.slice(0, next)
  }

  hear(text, messageId) {
    const content = { type: 'text', text }
    this.remember({ sessionUpdate: 'user_message_chunk', content }, { messageId })
  }

  /** Any value is taken. A bad model fails the next prompt. */
  set(id, value) {
    if (['mode', 'model', 'autopilot'].includes(id)) this[id] = value
    if (id === 'contentCollection' && !knobs.alwaysCollects) this[id] = value
    if (id === 'effortLevel' && this.effortLevel) this.effortLevel = value
    if (id === 'model') this.effortLevel = MODELS[value]?.effortLevels && 'high'
  }

  get configOptions() {
    const select = (id, name, values, category) => ({
      type: 'select',
      id,
      name,
      category,
      currentValue: this[id],
      options: values.map(([value, label = value]) => ({ value, name: label })),
    })
    const models = Object.entries(MODELS).map(([id, { name }]) => [id, name])
    const levels = MODELS[this.model]?.effortLevels?.map((level) => [level])
    return [
      select('mode', 'Mode', Object.entries(MODES), 'mode'),
      this.modelsListed && select('model', 'Model', models, 'model'),
      this.modelsListed && levels && select('effortLevel', 'Effort', levels),
      select('autopilot', 'Autopilot', Object.entries({ on: 'Autopilot', off: 'Supervised' })),
      select('contentCollection', 'Content collection', [['enabled'], ['disabled']]),
    ].filter(Boolean)
  }

  /** Sends what precedes the reply to `session/new` or `session/load`, and returns that reply. */
  open() {
    startPrograms(this.cwd)
    this.rules = new Rules(this.cwd, () => this.tellRules())
    notify('_kiro/governance/state', { sessionId: this.id, isEnterprise: false })
    this.servers = new Servers(this)
    notify('_kiro/sessions/changed', { upserted: [{ sessionId: this.id }], deleted: [] })
    const availableCommands = [{ name: 'quick-spec', description: 'Steering: quick-spec' }]
    this.update({ sessionUpdate: 'available_commands_update', availableCommands })
    setTimeout(() => {
      this.modelsListed = true
      this.tellOptions()
    }, knobs.modelsMs)
    const availableModes = Object.entries(MODES).map(([id, name]) => ({ id, name }))
    return {
      modes: { currentModeId: this.mode, availableModes },
      configOptions: this.configOptions,
    }
  }

  tellRules() {
    notify('_kiro/policy/changed', { sessionId: this.id })
  }

  tellOptions() {
    this.update({ sessionUpdate: 'config_option_update', configOptions: this.configOptions })
  }

  compact() {
    this.info('summarization_started')
    this.info('summarization_completed', { conversationSummary: this.heard.join('\n') })
    this.info('context_usage', { usagePercentage: 1 })
  }

  frame(update, kiro) {
    const params = { sessionId: this.id, update: { ...update, _meta: kiro && { kiro } } }
    return { method: 'session/update', params }
  }

  update(update, kiro) {
    notify('session/update', this.frame(update, kiro).params)
  }

  info(kind, fields) {
    this.update({ sessionUpdate: 'session_info_update', title: fields?.title }, { kind, ...fields })
  }

  remember(update, kiro) {
    this.history.push([update, kiro])
  }
}
