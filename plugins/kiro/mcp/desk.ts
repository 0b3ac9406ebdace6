import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { Refusal, type Author, type Params, type Peer } from '../../../gateway/api.ts'
import { readOwnSettings } from '../global/own.ts'
import { globalServers, type GlobalServer, type GlobalServers } from '../global/servers.ts'
import { spreadChange } from '../global/spread.ts'
import { dropServer, storeDisabled, storeServers } from '../global/store.ts'
import type { Kiro } from '../kiro.ts'
import { isApproved, setApproved } from './approval.ts'
import type { ServerList } from './contract.ts'
import { readEntry } from './entry.ts'
import { heardFrom } from './heard.ts'
import { hideSecrets, restoreSecrets, unsetVariables } from './hidden.ts'
import { getPrompt, getResource, readLive, reset, settle } from './live.ts'
import { Lookout } from './lookout.ts'
import { readPasted } from './paste.ts'
import { forgetSecrets, hasTokens } from './secrets.ts'
import { SignIns } from './sign-ins.ts'

const SETTLE_MS = 15_000
/** Long enough to hear of a refusal. The outcome shows in the status. */
const RESET_MS = 3000

const desks = new WeakMap<Kiro, ServerDesk>()

export function deskOf(kiro: Kiro): ServerDesk {
  return desks.getOrInsertComputed(kiro, () => new ServerDesk(kiro))
}

/** What owners do with the servers that every chat gets. The caller checks who it is that asks. */
export class ServerDesk {
  readonly signIns: SignIns
  private readonly lookout: Lookout

  constructor(private readonly kiro: Kiro) {
    this.lookout = new Lookout(kiro)
    this.signIns = new SignIns(kiro, this.lookout, (name) => this.reconnectChats(name))
  }

  async read(): Promise<GlobalServers> {
    return globalServers(this.kiro, (await readOwnSettings(this.kiro.host)).mcp)
  }

  /** With `watch`, Kiro is started to try the servers, and later lists have its findings. */
  async list(watch = false): Promise<ServerList> {
    const { host } = this.kiro
    const [{ servers, problem }, rules] = await Promise.all([this.read(), host.policy.read()])
    const isWatched = watch && servers.values().some(({ entry }) => entry.disabled !== true)
    if (isWatched) this.lookout.wake()
    const { peer, failure } = this.lookout
    return {
      servers: [...servers].map(([name, { source, entry }]) => {
        const heard = peer && heardFrom(peer).server(name)
        return {
          name,
          source,
          entry: hideSecrets(entry),
          disabled: entry.disabled === true,
          autoApprove: isApproved(rules.text, name),
          signedIn: hasTokens(host, name),
          unset: unsetVariables(entry),
          live: heard && readLive(heard, entry),
        }
      }),
      signIn: this.signIns.shown(),
      problems: [
        problem && `${problem} Its servers are left out.`,
        isWatched && failure?.text,
      ].filter((each) => typeof each === 'string'),
    }
  }

  async add(text: string, name: string | undefined, by: Author): Promise<string[]> {
    const { host } = this.kiro
    const pasted = readPasted(text, name)
    const names = [...pasted.keys()]
    const entries = [...pasted].map(([each, entry]): [string, Params] => [
      each,
      restoreSecrets(entry, {}),
    ])
    const { servers } = await this.read()
    const taken = names.find((each) => servers.has(each))
    if (taken) {
      const message = `There is a server called ${taken} already. Edit that, or choose another name.`
      throw new Refusal('conflict', message)
    }
    // An earlier server of that name may have left the user's file, and its rule behind.
    for (const each of names) await setApproved(host.policy, each, false, by)
    storeServers(host, entries)
    await this.changed('servers_added', by, { servers: names })
    return names
  }

  async edit(name: string, given: Params, by: Author): Promise<void> {
    const { source, entry } = await this.find(name)
    if (source === 'sandbox') throw new Refusal('conflict', 'The sandbox sets that server.')
    const { host } = this.kiro
    const edited = readEntry(name, restoreSecrets(given, entry))
    storeServers(host, [[name, edited]])
    // Kiro files a sign-in under these three, and would never ask for the old one again.
    const isSame = (key: string): boolean => isDeepStrictEqual(entry[key], edited[key])
    if (!['url', 'headers', 'oauth'].every(isSame)) forgetSecrets(host, name)
    await this.changed('server_edited', by, { server: name })
  }

  async switch(
    name: string,
    { disabled, autoApprove }: { disabled?: boolean; autoApprove?: boolean },
    by: Author,
  ): Promise<void> {
    const { host } = this.kiro
    await this.find(name)
    if (autoApprove !== undefined) await setApproved(host.policy, name, autoApprove, by)
    if (disabled === undefined) return
    storeDisabled(host, name, disabled)
    await this.changed(disabled ? 'server_disabled' : 'server_enabled', by, { server: name })
  }

  /** An edit of one of the user's own gives way to the original. */
  async remove(name: string, by: Author): Promise<void> {
    const { host } = this.kiro
    const { source } = await this.find(name)
    if (source === 'own' || source === 'sandbox') {
      const origin = source === 'own' ? 'your ~/.kiro, which Postern never changes' : 'the sandbox'
      throw new Refusal('conflict', `That server comes from ${origin}. You can disable it.`)
    }
    await setApproved(host.policy, name, false, by)
    dropServer(host, name)
    forgetSecrets(host, name)
    await this.changed('server_removed', by, { server: name })
  }

  async signOut(name: string, by: Author): Promise<void> {
    await this.signIns.cancel(name)
    if (!hasTokens(this.kiro.host, name)) return
    forgetSecrets(this.kiro.host, name)
    await this.changed('server_signed_out', by, { server: name })
    this.reconnectChats(name, 'connected')
  }

  async signIn(name: string, by: Author): Promise<string | undefined> {
    const { entry } = await this.find(name)
    return this.signIns.begin(name, entry, by)
  }

  async reconnect(name: string): Promise<void> {
    await this.find(name)
    this.reconnectChats(name)
    await this.lookout.use((peer) =>
      Promise.race([reset(peer, { serverName: name }), sleep(RESET_MS, undefined, { ref: false })]),
    )
  }

  prompt(serverName: string, promptName: string, values: Params): Promise<string> {
    const params = { serverName, promptName, arguments: values }
    return this.ask(serverName, (peer) => getPrompt(peer, params))
  }

  resource(serverName: string, uri: string): Promise<string> {
    return this.ask(serverName, (peer) => getResource(peer, { serverName, uri }))
  }

  private async ask(name: string, work: (peer: Peer) => Promise<string>): Promise<string> {
    await this.find(name)
    return this.lookout.use(async (peer) => {
      await settle(peer, [name], SETTLE_MS)
      return work(peer)
    })
  }

  private async find(name: string): Promise<GlobalServer> {
    const server = (await this.read()).servers.get(name)
    if (server) return server
    throw new Refusal('not_found', `There is no server called ${name}.`)
  }

  /** Only where it has this status, since a chat may be in the middle of a call. */
  private reconnectChats(serverName: string, status = 'failed'): void {
    for (const peer of this.kiro.processes.all()) {
      if (peer === this.lookout.peer || heardFrom(peer).server(serverName)?.status !== status)
        continue
      reset(peer, { serverName }).catch(() => undefined)
    }
  }

  private async changed(event: string, by: Author, details: object): Promise<void> {
    this.kiro.host.audit(event, by, details)
    await Promise.all([spreadChange(this.kiro), this.lookout.stop()])
  }
}
