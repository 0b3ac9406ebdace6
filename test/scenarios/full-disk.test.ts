import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { Gateway } from '../support/gateway.ts'
import { PUPPET } from '../support/puppet.ts'
import { need } from '../support/shared.ts'
import { startTelegram } from '../support/telegram.ts'

const DISK_BYTES = 48 * 2 ** 20
const FULL = /The state folder's disk .*full/

/** A gateway whose state folder is a small disk of its own, which outlives the gateway. */
async function onSmallDisk(context, env = {}) {
  need(spawnSync('unshare', ['-Urm', 'true']).status === 0, 'this needs user namespaces', context)
  const gateway = new Gateway({
    env: { POSTERN_CONFINE: 'none', POSTERN_PLUGINS: PUPPET, POSTERN_AGENT: 'puppet', ...env },
  })
  mkdirSync(gateway.state)
  const mount = `mount -t tmpfs -o size=${DISK_BYTES},mode=700 none "$0" && echo && exec cat`
  const holder = spawn('unshare', ['-Urm', 'sh', '-c', mount, gateway.state])
  onTestFinished(() => holder.kill())
  await once(holder.stdout, 'data')
  gateway.launcher.unshift(
    'nsenter',
    '-U',
    '-m',
    '--preserve-credentials',
    `--target=${holder.pid}`,
  )
  const disk = `/proc/${holder.pid}/root${gateway.state}`
  await gateway.start()
  await expect.poll(() => statSync(`${disk}/data/reserve`).size).toBe(8 * 2 ** 20)
  return {
    gateway,
    disk,
    fill: (folder = '.') => {
      const write = () => writeFileSync(`${disk}/${folder}/filler`, Buffer.alloc(DISK_BYTES))
      expect(write).toThrow(/ENOSPC/)
    },
    free: () => rmSync(`${disk}/filler`),
  }
}

test('a message is refused while the disk is full, and runs once when sent again', async (context) => {
  const { gateway, fill, free } = await onSmallDisk(context)
  const { id } = await gateway.json('/api/chats', {})
  const send = () => gateway.call(`POST /api/chats/${id}/messages`, { text: `say('hi')`, key: 'k' })
  fill()
  expect(await send()).toEqual({ status: 503, error: expect.stringMatching(FULL) })
  free()
  expect(await send()).toEqual({ status: 200 })
  const chat = gateway.chat(id)
  await chat.ask(`say('last')`)
  expect(chat.text()).toBe('hi\nlast')
})

test('a chat app keeps a message until there is room for it', async (context) => {
  const telegram = await startTelegram({ rateLimits: false })
  const { gateway, fill, free } = await onSmallDisk(context, telegram.env)
  fill()
  telegram.owner.say(`say('kept')`)
  await gateway.logged(/No messages are coming in: .*disk is full/)
  expect(telegram.updates.unconfirmed).toHaveLength(1)
  free()
  await telegram.owner.sees('kept')
  expect((await gateway.json('/api/chats')).chats).toHaveLength(1)
})

test('a disk that fills mid-turn loses no word shown, and its reserve lets Postern start', async (context) => {
  const { gateway, fill } = await onSmallDisk(context)
  const before = await gateway.newChat()
  await before.send(`for (let n = 0; ; n++) { say(n + ' '); sh('sleep 0.02') }`)
  await before.until(() => before.text())
  const closed = once(before.socket, 'close')
  fill()
  expect(await gateway.exited).toEqual([2, null])
  expect(gateway.output.trim().split('\n').at(-1)).toMatch(FULL)
  await closed

  const chat = (await gateway.start()).chat(before.id)
  expect(await chat.turnEnd(1)).toMatchObject({ outcome: 'interrupted' })
  expect(chat.text().slice(0, before.text().length)).toBe(before.text())
  expect((await gateway.json('/api/status')).problems.join()).toMatch(/% full/)
  expect((await chat.ask(`say('again')`)).text).toBe('again')
})

test('a chat that has filled the disk can be deleted', async (context) => {
  const { gateway, disk, fill } = await onSmallDisk(context)
  const chat = await gateway.newChat()
  const { text: workspace } = await chat.ask(`say(process.env.POSTERN_WORKSPACE.split('/').at(-1))`)
  await chat.command('/drop')
  fill(`workspaces/${workspace}/work`)
  expect(await gateway.call(`DELETE /api/chats/${chat.id}?force=true`)).toEqual({ status: 200 })
  expect(existsSync(`${disk}/workspaces/${workspace}`)).toBe(false)
  expect((await (await gateway.newChat()).ask(`say('room')`)).text).toBe('room')
})
