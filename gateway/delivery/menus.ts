import type { Command } from '../chat/commands/contract.ts'
import type { Journal } from '../chat/journal.ts'
import { messageOf } from '../errors.ts'
import type { Log } from '../log.ts'
import type { Registry } from '../plugin/registry.ts'
import type { Channel } from './contract.ts'
import type { KnownPlace } from './places.ts'

const RETRY_MS = 60_000

/** Keeps each app's menu of commands in step with the gateway's, and with the agent's own. */
export class Menus {
  private readonly set = new Map<string, string>()

  constructor(
    private readonly channels: Registry<Channel>,
    private readonly commands: Registry<Command>,
    private readonly journal: Journal,
    private readonly log: Log,
  ) {}

  start(): void {
    // Once the plugin that adds it has finished setting up.
    const publish = (channel: Channel): void => void setImmediate(() => this.publish(channel, []))
    this.channels.all().forEach(publish)
    this.channels.on('add', (channel) => {
      this.set.clear()
      publish(channel)
    })
  }

  /** A room has one menu, so that of a group's last active chat stands. */
  follow(place: KnownPlace, chat: string): void {
    const channel = this.channels.get(place.channel)
    const own = channel?.menu && this.journal.latest(chat, 'commands')?.commands
    const [room, json] = [`${place.channel}:${place.room}`, JSON.stringify(own)]
    if (!own || (this.set.get(room) ?? '[]') === json) return
    this.set.set(room, json)
    this.publish(
      channel,
      own.filter(({ name }) => !this.commands.get(name)),
      place,
    )
  }

  private publish(
    channel: Channel,
    own: { name: string; description: string }[],
    place?: KnownPlace,
  ): void {
    const ours = this.commands.all().map(({ name, summary }) => ({ name, description: summary }))
    Promise.try(() => channel.menu?.([...ours, ...own], place)).catch((error: unknown) => {
      this.log.debug(`The menu of ${channel.name} could not be set: ${messageOf(error)}`)
      // The first start often comes before the network allows it.
      const retry = (): void => {
        if (this.channels.get(channel.name) === channel) this.publish(channel, [])
      }
      if (!place) setTimeout(retry, RETRY_MS).unref()
    })
  }
}
