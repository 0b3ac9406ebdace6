import type { Uploaded } from '../gateway.ts'
import { keep, kept } from '../kept.ts'

interface Written {
  text: string
  files: Uploaded[]
}

const BLANK: Written = { text: '', files: [] }

/** What is being written to one chat. It outlives a reload. */
export class Draft {
  private written = $state.raw(BLANK)
  private readonly name: string

  constructor(chat: string) {
    this.name = `draft:${chat}:`
    this.written = kept<Written>(this.name)[0]?.[1] ?? BLANK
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

  private store(written: Written): void {
    this.written = written
    keep(this.name, written.text || written.files.length ? written : undefined)
  }
}
