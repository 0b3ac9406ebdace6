import { expect, test } from 'vitest'
import { forgeContract } from '../forges/contract.ts'
import { FILES, pullScenario, QUICK } from '../forges/pulls.ts'
import { useForge } from '../support/forges.ts'
import { chatOn, sh } from '../support/puppet.ts'

const forge = useForge('gitea')
forgeContract(forge)
pullScenario(forge)

test('only an administrator is told what others may do', async () => {
  const repo = await forge.client(forge.tokens.writer).repo((await forge.newRepo()).path)
  await expect(repo.permission('owner')).rejects.toMatchObject({ reason: 'forbidden' })
})

test('/pr follows a repository that was renamed', async () => {
  const { path, address } = await forge.newRepo(FILES)
  const chat = await chatOn(address, { ...forge.env, ...QUICK })
  await sh(chat, 'echo Hi > greeting.txt')
  await forge.server.call('owner', `PATCH /repos/${path}`, { name: 'renamed' })
  expect(await chat.command('/pr Greet')).toContain('Pull request 1 in acme/renamed is open')
})
