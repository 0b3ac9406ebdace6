import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { useForge } from '../support/forges.ts'
import { startGateway } from '../support/gateway.ts'

const github = useForge('github')
const gitlab = useForge('gitlab')
const saved = (gateway) => JSON.parse(readFileSync(join(gateway.state, 'config.json'), 'utf8'))
const stateOf = async (gateway, name) =>
  (await gateway.json('/api/forges')).forges.find((forge) => forge.name === name)

test('a token is tried before it is saved, and one that is revoked is reported', async () => {
  const gateway = await startGateway({ config: {} })
  const connect = (token) =>
    gateway.call('PUT /api/forges/gitlab/token', { token, url: `${gitlab.url}/` })
  const list = () => gateway.call('GET /api/forges/gitlab/repositories')
  expect((await connect('wrong-token')).error).toMatch(/GitLab does not take the token/)
  expect(saved(gateway)).toEqual({})

  const { token, revoke } = await gitlab.spareToken()
  expect(await connect(` ${token}\n`)).toEqual({ status: 200, login: 'bot' })
  expect(JSON.stringify(await stateOf(gateway, 'gitlab'))).not.toContain(token)
  expect((await list()).login).toBe('bot')
  await revoke()
  // Not 401, which would sign the browser out.
  expect((await list()).status).toBe(503)
  expect((await gateway.json('/api/status')).problems.join()).toMatch(/revoked/)
  await gateway.call('DELETE /api/forges/gitlab/token')
  expect((await list()).error).toMatch(/not connected/)
})

test.each([github, gitlab])(
  '$name signs in by the device flow, and renews its token',
  async (forge) => {
    const { name, server } = forge
    const gateway = await startGateway({
      env: forge.unconnected,
      config: { [name]: { clientId: server.oauth.clientId } },
    })
    async function signIn(login) {
      await gateway.json(`/api/forges/${name}/sign-in`, {})
      server.oauth.decide((await stateOf(gateway, name)).code.text, login)
      await expect.poll(async () => (await stateOf(gateway, name)).code).toBeUndefined()
      return stateOf(gateway, name)
    }
    expect(await signIn()).toMatchObject({
      connected: false,
      problem: expect.stringMatching(/denied/),
    })
    server.oauth.tokenSeconds = 60
    expect((await signIn('writer')).connected).toBe(true)

    const first = saved(gateway)[name].token
    server.oauth.tokenSeconds = 7200
    const { path } = await forge.newRepo()
    const clone = () => gateway.json(`/api/forges/${name}/projects`, { path })
    const [one, other] = await Promise.all([clone(), clone()])
    expect(one).toEqual(other)
    expect(saved(gateway)[name].token).not.toBe(first)
    await gateway.crashAndRestart()
    expect((await gateway.json(`/api/forges/${name}/repositories`)).login).toBe('writer')
    // With no pull request to watch, it keeps no tables.
    expect(globSync('**/plugin-pulls.db', { cwd: gateway.state })).toEqual([])
  },
)

test.each([github, gitlab])(
  '$name’s token goes only to the address that it was given for',
  async (forge) => {
    const [other, { name }] = [forge === github ? gitlab : github, forge]
    const [urlVariable, tokenVariable] = Object.keys(forge.env)
    const gateway = await startGateway({ config: {} })
    await gateway.call(`PUT /api/forges/${name}/token`, {
      token: forge.tokens.writer,
      url: forge.url,
    })
    const count = () => forge.server.requests.length + other.server.requests.length
    const before = count()
    async function refusalWith(env) {
      Object.assign(gateway.env, env)
      await gateway.crashAndRestart()
      const { error } = await gateway.call(`GET /api/forges/${name}/repositories`)
      expect(await stateOf(gateway, name)).toMatchObject({ connected: false, problem: error })
      return error
    }
    expect(await refusalWith({ [urlVariable]: other.url })).toContain(`was given for ${forge.url}`)
    expect(await refusalWith({ [urlVariable]: '', [tokenVariable]: forge.tokens.bot })).toContain(
      'Set the address in the environment too',
    )
    expect(count()).toBe(before)
  },
)

test('a token from the environment with no address asks for one there', async () => {
  const gateway = await startGateway({ env: { POSTERN_GITEA_TOKEN: 'a-token-for-nowhere' } })
  const { error } = await gateway.call('GET /api/forges/gitea/repositories')
  expect(error).toContain('Set the address in the environment too')
  expect(await stateOf(gateway, 'gitea')).toMatchObject({ connected: false, problem: error })
})
