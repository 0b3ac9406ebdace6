import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startSlack } from '../support/slack.ts'
import { startBot, startPuppetBot } from './support.ts'

const stored = (gateway, name) =>
  globSync(`workspaces/*/{*,*/.*}/**/*${name}`, { cwd: gateway.state }).map((path) =>
    readFileSync(join(gateway.state, path), 'utf8'),
  )

test('files go both ways, and a page that was really sent is taken', async () => {
  const { gateway, owner } = await startPuppetBot()
  const file = { name: 'page.html', type: 'text/html', content: '<html>Mine</html>' }
  owner.attach(`sh('printf Back > out.txt'); say('Got it.')`, file)
  await owner.sees('Got it.')
  expect(stored(gateway, 'page.html')).toEqual([file.content])
  owner.say('/get out.txt')
  await owner.sees(({ uploads }) => uploads)
  expect(owner.files).toEqual([{ name: 'out.txt', content: Buffer.from('Back') }])
})

test('row 13: a sign-in page in place of a file names files:read, and reaches no workspace', async () => {
  const { gateway, owner } = await startBot({ without: ['files:read'] })
  owner.attach('What is this?', { name: 'shot.png', type: 'image/png', content: 'PNG' })
  await owner.sees('files:read')
  expect(stored(gateway, 'shot.png')).toEqual([])
  expect((await gateway.step('slack')).summary).toContain('lacks files:read')
})

test('the token goes to no other host, and a clip counts as a voice note', async () => {
  const { owner, member } = await startBot()
  const elsewhere = await startSlack()
  const { url_private_download: url } = elsewhere.files.add({ name: 'a.txt', content: 'A' })
  owner.attach('Read this', { name: 'a.txt', content: 'A', url })
  member.attach('', { name: 'clip.m4a', type: 'audio/mp4', content: 'sound', voice: true })
  await owner.sees('Slack does not hold that file')
  expect(elsewhere.files.downloads).toEqual([])
  await member.sees('POSTERN_VOICE')
})
