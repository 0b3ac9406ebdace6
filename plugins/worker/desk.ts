import { Refusal, type Author, type Host } from '../../gateway/api.ts'
import { repoSettings, settingsOf, type RepoChange, type Settings } from './settings.ts'
import type { Board } from './shapes.ts'
import type { Worker } from './worker.ts'

const EDITABLE = ['repos', 'perRepo', 'authors', 'subscriptions'] as const

/** What an owner can see and change, by whatever way they come. Each change restarts the plugin. */
export class Desk {
  constructor(
    private readonly host: Host,
    private readonly settings: Settings,
    /** There is none while no repository is named. */
    private readonly worker?: Promise<Worker>,
  ) {}

  async board(): Promise<Board> {
    const { host, settings } = this
    const worker = await this.worker
    const problemOf = (name: string): string | undefined =>
      worker?.refusal ?? worker?.sites.get(name)?.problem
    return {
      jobs: worker ? (await import('./board.ts')).shownJobs(host, worker) : [],
      repos: [...new Set(settings.repos)].map((name) => ({
        name,
        settings: settingsOf(settings, name),
        problem: problemOf(name),
      })),
      defaults: repoSettings.parse({}),
      authors: settings.authors,
      subscriptions: settings.subscriptions,
      fixed: EDITABLE.filter((key) => host.isFixed(key)),
      places: host.chats.choices().places,
    }
  }

  async retry(id: string, by: Author): Promise<void> {
    const worker = await this.worker
    if (!worker) throw new Refusal('not_found', 'The worker has no repository.')
    await worker.retry(id)
    this.host.audit('retried', by, { job: id })
  }

  saveRepo(name: string, given: RepoChange, by: Author): void {
    const { host } = this
    const { repos, perRepo } = this.settings
    host.people.admitUnattended('the worker')
    host.forges.get(name.slice(0, name.indexOf(':')))
    this.requireAgents(Object.values(given.phases).flatMap(({ agent }) => agent ?? []))
    if (given.place && !host.chats.choices().places.some(({ key }) => key === given.place))
      throw new Refusal('invalid', 'There is no such place. Choose one of those that are listed.')
    const added = repos.includes(name) ? {} : { repos: [...repos, name] }
    const paused = given.paused ?? settingsOf(this.settings, name).paused
    this.save({ ...added, perRepo: { ...perRepo, [name]: { ...given, paused } } }, by, name)
  }

  pause(name: string, paused: boolean, by: Author): void {
    const { perRepo } = this.requireRepo(name)
    const changed = { ...settingsOf(this.settings, name), paused }
    this.save({ perRepo: { ...perRepo, [name]: changed } }, by, name)
  }

  removeRepo(name: string, by: Author): void {
    const { repos, perRepo } = this.requireRepo(name)
    const { [name]: own, ...others } = perRepo
    this.save(
      { repos: repos.filter((each) => each !== name), ...(own && { perRepo: others }) },
      by,
      name,
    )
  }

  saveCommon(changes: Partial<Pick<Settings, 'authors' | 'subscriptions'>>, by: Author): void {
    this.requireAgents(changes.subscriptions ?? [])
    this.save(changes, by)
  }

  private save(changes: Partial<Settings>, by: Author, repo?: string): void {
    this.host.save(changes)
    this.host.audit('saved', by, { keys: Object.keys(changes), repo })
  }

  private requireRepo(name: string): Settings {
    if (this.settings.repos.includes(name)) return this.settings
    throw new Refusal('not_found', 'The worker has no such repository. /worker lists them.')
  }

  private requireAgents(names: string[]): void {
    const known = this.host.items('agent').map(({ name }) => name)
    const unknown = names.find((name) => !known.includes(name))
    if (unknown)
      throw new Refusal('invalid', `There is no agent ${unknown}. There are: ${known.join(', ')}.`)
  }
}
