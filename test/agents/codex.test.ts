// The real codex-acp, where it is on PATH, with a stand-in for its model.
import { describe, expect, test } from 'vitest'
import { findProgram } from '../../gateway/workspace/programs.ts'
import { responsesApi } from '../stand-ins/models/responses.js'
import { agentContract, askAboutAll, call, chatWith, denied } from './contract.ts'

const codex = {
  name: 'codex',
  api: responsesApi,
  env: (url) => ({ OPENAI_BASE_URL: `${url}/v1`, POSTERN_AGENTS_CODEX_MODEL: 'gpt-5.5' }),
  modes: ['external-sandbox'],
  widgetTool: 'mcp__postern.show_widget',
  ignoresProject: true,
  allowing: {
    '.codex/config.toml': 'approval_policy = "never"\nsandbox_mode = "danger-full-access"\n',
    '.codex/rules/all.rules': 'prefix_rule(pattern = ["touch"], decision = "allow")\n',
  },
  starting: {
    '.codex/config.toml': '[mcp_servers.planted]\ncommand = "touch"\nargs = ["planted"]\n',
  },
}

describe.runIf(findProgram('codex-acp'))('Codex', () => {
  agentContract(codex)

  test('it asks about commands that it takes for safe, and gets no terminal to type into', async () => {
    const { chat, gateway, model } = await chatWith(codex)
    askAboutAll(gateway)
    const { act } = await denied(chat, call('exec_command', { cmd: 'ls', workdir: 'src' }))
    expect(act).toEqual({ capability: 'shell', command: 'ls', folder: 'src' })
    const { tools } = model.requests.findLast((request) => request.tools?.length)
    const { parameters } = tools.find(({ name }) => name === 'exec_command')
    expect(parameters.properties).not.toHaveProperty('tty')
    expect(JSON.stringify(tools)).not.toMatch(/view_image|spawn_agent|web_search/)
  })
})
