import { idOf, Refusal, type Host, type Person, type Request } from '../../gateway/api.ts'
import { Repository } from './repository.ts'

/** The way from a request to its chat's repository. */
export class Desk {
  constructor(private readonly host: Host) {}

  async open(request: Request): Promise<Repository> {
    if ((await this.host.work.source(idOf(request))) === 'folder')
      throw new Refusal('conflict', 'This chat’s project is a plain folder, and no git repository.')
    return new Repository(await this.host.chats.workspace(idOf(request)))
  }

  /** Between turns only. What `work` returns follows the person's name, for the agent to hear. */
  async change(
    request: Request,
    person: Person,
    work: (repository: Repository) => Promise<string | void>,
  ): Promise<object> {
    const [chat, repository] = [idOf(request), await this.open(request)]
    await this.host.work.betweenTurns(chat, async () => {
      this.host.chats.noteWork(chat)
      const deed = await work(repository)
      if (!deed) return undefined
      this.host.audit('changed', person, { chat, deed })
      return `In the workspace’s git, ${person.name} ${deed}.`
    })
    return {}
  }
}
