import type { Uploaded } from '../gateway.ts'
import { keep, kept, whenForgetting } from '../kept.ts'
import { Uploads } from './uploads.svelte.ts'

interface Written {
  text: string
  files: Uploaded[]
}

const BLANK: Written = { text: '', files: [] }

const drafts = new Map<string, Draft>()

/** There is one for each chat, so that an upload goes on while another chat is on the page. */
export function draftOf(chat: string): Draft {
  const draft = drafts.get(chat) ?? new Draft(chat)
  drafts.set(chat, draft)
  return draft
}

/** What is being written to one chat. It outlives a reload, and is the same in every tab. */
export class Draft {
  readonly uploads: Uploads
  private written = $state.raw(BLANK)
  private readonly name: string

  constructor(chat: string) {
    this.name = `draft:${chat}:`
    this.uploads = new Uploads(chat, this)
    this.read()
    whenForgetting((isGone) => isGone(this.name) && this.clear())
    addEventListener('storage', ({ key }) => key?.endsWith(this.name) && this.read())
  }

  get text(): string {
    return this.written.text
  }

  set text(text: string) {
    this.store({ ...this.written, text })
  }

  get files(): Uploaded[] {
    return this.written.files
  }

  set files(files: Uploaded[]) {
    this.store({ ...this.written, files })
  }

  /** Puts a message back, ahead of what has been typed since. */
  restore({ text, files }: Written): void {
    const joined = [text, this.text].filter(Boolean).join('\n\n')
    this.store({ text: joined, files: [...files, ...this.files] })
  }

  clear(): void {
    this.store(BLANK)
  }

  private read(): void {
    this.written = kept<Written>(this.name)[0]?.[1] ?? BLANK
  }

  private store(written: Written): void {
    this.written = written
    keep(this.name, written.text || written.files.length ? written : undefined)
  }
}
