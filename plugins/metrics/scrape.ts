// Loaded at the first scrape, so a gateway that nobody watches pays nothing for it.
import { collectDefaultMetrics, Counter, Gauge, Registry } from '@prometheus-io/client'
import type { Host } from '../../gateway/api.ts'

type Naming = { name: string; help: string; labelNames: string[]; registers: Registry[] }

export const CONTENT_TYPE = Registry.PROMETHEUS_CONTENT_TYPE

/** promtool refuses the names of the first two kinds, and the last begins at 292 years. */
const LEFT_OUT = /^nodejs_(active_\w+_total|eventloop_utilization|eventloop_lag_min)/

// Its samplers cannot be stopped, so there is one set however often the plugin restarts.
const ofProcess = new Registry()
collectDefaultMetrics({ register: ofProcess, eventLoopUtilizationTimeout: 3600_000 })
for (const { name } of ofProcess.getMetricsAsArray())
  if (LEFT_OUT.test(name)) ofProcess.removeSingleMetric(name)

export async function scrape(host: Host): Promise<string> {
  const { ready, problems } = await host.status()
  const census = host.census()
  const own = new Registry()
  const named = (name: string, help: string, ...labelNames: string[]): Naming => ({
    name: `postern_${name}`,
    help,
    labelNames,
    registers: [own],
  })
  const gauge = (name: string, help: string, value: number): void =>
    new Gauge(named(name, help)).set(value)

  const waited = (Date.now() - (census.oldestCardAt ?? Infinity)) / 1000
  gauge('ready', 'Whether the default agent could run a turn.', Number(ready))
  gauge('problems', 'Problems that /status lists.', problems.length)
  gauge('chats', 'Chats, archived ones included.', census.chats)
  gauge('turns_running', 'Turns that have begun and not ended.', census.runningTurns)
  gauge('messages_waiting', 'Messages that no agent has read yet.', census.waitingMessages)
  gauge('messages_unsent', 'Messages that a chat app has yet to take.', census.unsentMessages)
  gauge('cards_open', 'Cards that wait for an answer.', census.openCards)
  gauge('oldest_card_age_seconds', 'How long the oldest has waited.', Math.max(waited, 0))
  gauge('agent_processes', 'Agent processes, the spare included.', census.agents)
  gauge('agent_processes_limit', 'The setting maxAgents.', census.maxAgents)
  new Counter(named('credits_total', 'Credits spent.')).inc(census.credits)

  const ended = new Counter(named('turns_ended_total', 'Turns that have ended.', 'outcome'))
  for (const [outcome, turns] of Object.entries(census.endedTurns)) ended.inc({ outcome }, turns)
  const healthy = new Gauge(named('plugin_healthy', 'Whether a plugin is well.', 'plugin'))
  for (const [plugin, isWell] of Object.entries(census.plugins))
    healthy.set({ plugin }, Number(isWell))

  return Registry.merge([own, ofProcess]).metrics()
}
