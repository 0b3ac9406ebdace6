import type { Comment, Edit, Repo, Thread } from '../../gateway/api.ts'
import { kit, type Project, type User } from './project.ts'

/** A review's verdict shows only as one of GitLab's own notes. */
const VERDICTS = new Map<string, Comment['verdict']>([
  ['approved this merge request', 'approved'],
  ['requested changes', 'changes'],
])
const WITHDRAWN = 'unapproved this merge request'
/** Earlier releases give this account as the editor of a note that has none. */
const GHOST = 'ghost'
const LAST_EDIT = `query ($id: NoteID!) {
  note(id: $id) { body lastEditedAt lastEditedBy { username } }
}`

interface Note {
  id: number
  body: string
  author: User | null
  system: boolean
  /** For the project's members alone. */
  internal?: boolean
  created_at: string
  updated_at: string
  position?: { new_path: string; new_line: number | null; old_line: number | null } | null
}

interface Edited {
  body: string
  lastEditedAt: string | null
  lastEditedBy: User | null
}

interface Award {
  name: string
  user: User | null
  created_at: string
}

export function notesOn(project: Project, thread: Thread): Promise<Note[]> {
  return project.rest.all(`${project.pathOf(thread)}/notes`, { sort: 'asc' })
}

export function commentsOf(project: Project): Repo['comments'] {
  const { rest } = project
  const notes = (thread: Thread): string => `${project.pathOf(thread)}/notes`

  /** A reaction or a resolved thread moves a note's time too, and only GraphQL tells an edit apart. */
  async function editOf({
    id,
    body,
    created_at: made,
    updated_at: moved,
  }: Note): Promise<Edit | undefined> {
    if (moved === made) return undefined
    const variables = { id: `gid://gitlab/Note/${id}` }
    const { note } = await rest.graphql<{ note: Edited | null }>(LAST_EDIT, variables, moved + body)
    if (note?.body !== body) return kit.OVERTAKEN
    if (!note.lastEditedBy || note.lastEditedBy.username === GHOST) return undefined
    // It leaves out the part of a second.
    const at = new Date(Date.parse(note.lastEditedAt ?? moved) + 999).toISOString()
    return { at, editors: [kit.loginOf(note.lastEditedBy)] }
  }

  async function handsOn(
    thread: Thread,
    note: Note,
  ): Promise<Pick<Comment, 'editors' | 'thumbsUp'>> {
    const reading = rest.all<Award>(`${notes(thread)}/${note.id}/award_emoji`)
    const awards = (await kit.unless(['gone'], reading)) ?? []
    const thumbs = awards.filter(({ name }) => /^thumbsup(_tone\d)?$/.test(name))
    return kit.hands(await editOf(note), thumbs)
  }

  return {
    async list(thread) {
      let all: Comment[] = []
      // An internal note could come out in a public answer.
      for (const note of (await notesOn(project, thread)).filter((each) => !each.internal)) {
        const [comment, verdict] = [commentOf(note), VERDICTS.get(note.body)]
        if (!note.system) all.push({ ...comment, ...(await handsOn(thread, note)) })
        else if (verdict) all.push({ ...comment, kind: 'review', text: '', verdict })
        else if (note.body === WITHDRAWN)
          all = all.filter((each) => each.verdict !== 'approved' || each.author !== comment.author)
      }
      return all
    },
    add: async (thread, text) =>
      commentOf(await rest.write('POST', notes(thread), { body: project.text(text) })),
    async edit(thread, id, text) {
      await rest.write('PUT', `${notes(thread)}/${kit.segment(id)}`, { body: project.text(text) })
    },
  }
}

function commentOf({ id, body, author, created_at: at, position }: Note): Comment {
  const line = position?.new_line ?? position?.old_line ?? undefined
  return {
    id: String(id),
    kind: position ? 'line' : 'comment',
    author: kit.loginOf(author),
    text: body,
    createdAt: Date.parse(at),
    place: position ? { path: position.new_path, line } : undefined,
    editors: [],
    thumbsUp: [],
  }
}
