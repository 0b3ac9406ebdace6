// An ACP agent that starts in the mode `wild`. Its argument is the form in which it has modes,
// `option` or `older`, and with `stubborn` after that it stays wild. It answers a prompt with its
// mode and variables, and at `stray` it goes wild by itself and waits to be stopped.
import { createInterface } from 'node:readline'

const [form, stubborn] = process.argv.slice(2)
const MODES = ['wild', 'tame', 'plan']
let mode = 'wild'
let cancel

const send = (frame) => console.log(JSON.stringify({ jsonrpc: '2.0', ...frame }))
const update = (update) => send({ method: 'session/update', params: { sessionId: 'one', update } })
const tellMode = () => update({ sessionUpdate: 'current_mode_update', currentModeId: mode })
const state = () =>
  form === 'older'
    ? { modes: { currentModeId: mode, availableModes: MODES.map((id) => ({ id })) } }
    : {
        configOptions: [
          { id: 'mode', currentValue: mode, options: MODES.map((value) => ({ value })) },
        ],
      }

const methods = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: { loadSession: true } }),
  'session/new': () => ({ sessionId: 'one', ...state() }),
  'session/load': state,
  'session/cancel': () => cancel({ stopReason: 'cancelled' }),
  'session/set_config_option'({ value }) {
    if (!stubborn) mode = value
    return state()
  },
  'session/set_mode'({ modeId }) {
    if (!stubborn) mode = modeId
    tellMode()
    return {}
  },
  'session/prompt'({ prompt }) {
    if (prompt.at(-1).text === 'stray') {
      mode = 'wild'
      tellMode()
      return new Promise((resolve) => (cancel = resolve))
    }
    const own = Object.entries(process.env).filter(([name]) => /MOODY|_KEY/.test(name))
    const text = [mode, ...own.map((pair) => pair.join('=')).sort()].join(' ')
    update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } })
    return { stopReason: 'end_turn' }
  },
}

async function answer({ id, method, params }) {
  const result = await methods[method](params)
  if (id !== undefined) send({ id, result })
}

createInterface({ input: process.stdin }).on('line', (line) => void answer(JSON.parse(line)))
