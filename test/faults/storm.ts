// Six people on three channels, and all that can go wrong around them.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished } from 'vitest'
import {
  isAlive,
  listProcesses,
  sendSignal,
  variableOf,
} from '../../gateway/workspace/processes.ts'
import { buttonsOf as slackButtons } from '../stand-ins/slack/user.ts'
import { buttonsOf as telegramButtons } from '../stand-ins/telegram/user.ts'
import { startKiroGateway } from '../support/kiro.ts'
import { workspaceFolders } from '../support/puppet.ts'
import { startSlack } from '../support/slack.ts'
import { startTelegram } from '../support/telegram.ts'
import { AppPerson, WebPerson } from './people.ts'
import { pick } from './plan.ts'
import { LEDGER } from './scripts.ts'
import { troubles } from './troubles.ts'

/** How long a kill waits for its moment. */
const MOMENT_MS = 20_000
const SENDS = ['sendMessage', 'chat.postMessage', 'chat.startStream', 'chat.appendStream']

export class Storm {
  /** How often each thing has really happened. */
  counts = {}

  async start(confinement) {
    // Their own rates are off, since no restarted program can know what it has spent of them.
    this.telegram = await startTelegram({
      rateLimits: false,
      mayRefuse: /not modified|query is too old/,
    })
    this.slack = await startSlack({ rateLimits: false, mayRefuse: /not_in_streaming_state/ })
    const { telegram, slack } = this
    const env = {
      ...telegram.env,
      ...slack.env,
      POSTERN_OWNERS: 'telegram:42,telegram:43,slack:U42,slack:U43',
      POSTERN_MEMBERS: '',
      // Below those that the system hands out, so that nothing takes it between two gateways.
      POSTERN_PORT: String(20_000 + (process.pid % 10_000)),
      POSTERN_CONFINE: confinement,
      // Fewer than there are chats, so that turns are parked as well.
      POSTERN_MAX_AGENTS: '5',
      POSTERN_SPARE: 'true',
    }
    const gateway = (this.gateway = await startKiroGateway({ env }))
    const onWeb = async (name) =>
      new WebPerson(name, gateway, (await gateway.json('/api/chats', {})).id)
    this.browsers = [await onWeb('web 1'), await onWeb('web 2')]
    this.people = [
      new AppPerson('telegram 1', telegram.owner, telegramButtons),
      new AppPerson('telegram 2', telegram.member, telegramButtons),
      new AppPerson('slack 1', slack.owner, slackButtons),
      new AppPerson('slack 2', slack.member, slackButtons),
      ...this.browsers,
    ]
    onTestFinished(async () => {
      for (const browser of this.browsers) browser.leave()
      await gateway.stop()
      for (const { pid } of this.processes()) sendSignal(pid, 'SIGKILL')
    })
    return this
  }

  async play({ steps, moment, delayMs, dice }) {
    for (const step of steps) {
      await this[step.act](step)
      // Only to vary the timing: what is asserted holds for any.
      await sleep(step.pauseMs)
    }
    await this.reach(moment, dice)
    await sleep(delayMs)
    await this.killGateway(moment === 'starting' && dice[0] % 1000)
  }

  send({ script, dice }) {
    const person = pick(this.people, dice[0])
    if (!person.isAhead || dice[1] % 10 === 0) this.post(person, script)
  }

  answer({ dice }) {
    for (const die of dice) pick(this.people, die).answerAll(() => this.ran())
  }

  spoil({ dice }) {
    const app = pick(['telegram', 'slack'], dice[0])
    const { methods, faults } = troubles[app]
    const spoilt = this[app].fail(pick(methods, dice[1]), pick(faults, dice[2]))
    void spoilt.then(() => this.count('spoilt calls'))
  }

  drop({ dice }) {
    const drops = [
      () => this.telegram.http.closeAllConnections(),
      () => this.slack.socket.disconnect(),
      () => this.slack.socket.disconnect('refresh_requested'),
      () => pick(this.browsers, dice[1]).socket.terminate(),
    ]
    pick(drops, dice[0])()
    this.count('dropped sockets')
  }

  stall({ dice }) {
    const sockets = [...this.browsers.map(({ socket }) => socket), ...this.slack.socket.connections]
    const socket = pick(sockets, dice[0])
    socket.pause()
    setTimeout(() => socket.resume(), dice[1] % 4000)
    this.count('stalled readers')
  }

  async killAgent({ dice }) {
    const hasAgent = () => this.processes().some(isAgent)
    if (!hasAgent()) this.post(pick(this.people, dice[1]), 'slow')
    await this.goOnUntil(hasAgent)
    const all = this.processes().filter(({ line }) => !isKeeper(line))
    const victim = pick(all.filter(isAgent), dice[0])
    if (!victim) return
    sendSignal(victim.pid, 'SIGKILL')
    this.count('kills of an agent')
    await this.expectEnded(all.filter(({ workspace }) => workspace === victim.workspace))
  }

  killKeeper({ dice }) {
    const victim = pick(
      this.processes().filter(({ line }) => isKeeper(line)),
      dice[0],
    )
    if (!victim) return
    sendSignal(victim.pid, 'SIGKILL')
    this.count('kills of a keeper')
  }

  /** With `againAfterMs`, the next gateway is killed too, while it starts. */
  async killGateway(againAfterMs) {
    const { gateway } = this
    const kill = async () => {
      await gateway.stop('SIGKILL')
      expect(await gateway.exited, 'how the gateway ended').toEqual([null, 'SIGKILL'])
    }
    await kill()
    this.count('kills of the gateway')
    if (againAfterMs) {
      gateway.start().catch(() => {})
      await sleep(againAfterMs)
      await kill()
      this.count('further kills, while it started')
    }
    const left = this.processes()
    await gateway.start()
    await this.expectEnded(left)
  }

  /** The services are well again, and readers read. */
  calm() {
    for (const app of [this.telegram, this.slack]) {
      app.faults = []
      // A call that hangs would otherwise be waited out.
      app.http.closeAllConnections()
    }
  }

  /** The lines that commands have written, in every workspace. */
  ran() {
    return workspaceFolders(this.gateway)
      .map((folder) => join(folder, LEDGER))
      .filter(existsSync)
      .flatMap((file) => readFileSync(file, 'utf8').split('\n').filter(Boolean))
  }

  /** Those that run in this gateway's workspaces. */
  processes() {
    return listProcesses().flatMap((entry) => {
      const workspace = variableOf(entry, 'POSTERN_WORKSPACE')
      if (!workspace?.startsWith(`${this.gateway.state}/`)) return []
      return { ...entry, workspace, line: commandLine(entry.pid) }
    })
  }

  expectEnded(processes) {
    const living = () => processes.filter(isAlive).map(({ line }) => line)
    return expect.poll(living, { message: 'No process is left an orphan' }).toEqual([])
  }

  /** Brings about a moment at which something is half done, unless the storm keeps it away. */
  async reach(moment, dice) {
    const inApps = this.people.filter((each) => each instanceof AppPerson)
    const person = pick(moment === 'sending' ? inApps : this.people, dice[0])
    const script = { running: 'daemon', speaking: 'slow', asking: 'allowed', answering: 'denied' }
    const number = this.post(person, script[moment] ?? 'quick')
    const sends = () =>
      [...this.telegram.calls, ...this.slack.calls].filter(({ method }) => SENDS.includes(method))
    const sentBefore = sends().length
    const isAsking = () => person.cards().some(({ text }) => text.includes(`-${number} `))
    const isReached = {
      running: () => this.processes().some(({ line }) => line.startsWith('sleep 3600')),
      speaking: () => person.seen.has(`w${number}a.`),
      sending: () => sends().length > sentBefore,
      asking: isAsking,
      answering: isAsking,
    }[moment]
    if (isReached) await this.goOnUntil(isReached, moment === 'sending' ? 5 : 100)
    if (moment === 'answering') this.answerAll()
  }

  /** People answer their cards meanwhile. */
  async goOnUntil(isReached, everyMs = 100) {
    for (const until = Date.now() + MOMENT_MS; !isReached(); await sleep(everyMs)) {
      if (Date.now() > until) return this.count('moments missed')
      this.answerAll()
    }
  }

  answerAll() {
    for (const person of this.people) person.answerAll(() => this.ran())
  }

  /** Returns the message's number. */
  post(person, script) {
    this.count('messages')
    person.send(this.counts.messages, script)
    return this.counts.messages
  }

  count(what) {
    this.counts[what] = (this.counts[what] ?? 0) + 1
  }
}

/** The simulator is two processes, as kiro-cli is, and either may die. */
function isAgent({ line }) {
  return /^\S*node \S*\/(kiro-cli acp|engine\.js) /.test(line)
}

function isKeeper(line) {
  return line.endsWith(' keeper ')
}

function commandLine(pid) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ')
  } catch {
    return ''
  }
}
