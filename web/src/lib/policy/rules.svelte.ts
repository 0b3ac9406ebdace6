import { Action } from '../action.svelte.ts'
import { isStatus } from '../api.ts'
import type { RuleBook } from '../gateway.ts'
import { Loaded } from '../loaded.svelte.ts'
import { policyApi } from './api.ts'

/** The rules as the gateway has them, and an edit of them that is not saved yet. */
export class Rules {
  readonly book = new Loaded<RuleBook>()
  readonly saving = new Action()
  saved = $state(false)
  private draft = $state.raw<{ text: string; was: string }>()

  get text(): string {
    return this.draft?.text ?? this.stored
  }

  set text(text: string) {
    const was = this.draft?.was ?? this.stored
    this.draft = text === was ? undefined : { text, was }
    this.saved = false
    if (!this.draft) this.saving.error = ''
  }

  get edited(): boolean {
    return this.draft !== undefined
  }

  /** Whether the rules have changed elsewhere since the edit began. */
  get stale(): boolean {
    return this.draft !== undefined && this.draft.was !== this.stored
  }

  /** The line that the gateway objects to. */
  get badLine(): number | undefined {
    const complaint = this.edited ? this.saving.error : this.book.value?.problem
    return Number(/\bLine (\d+): /.exec(complaint ?? '')?.[1]) || undefined
  }

  private get stored(): string {
    return this.book.value?.text ?? ''
  }

  read(): Promise<void> {
    return this.book.load(policyApi.read)
  }

  /** Replaces the rules as they were last read. The page has shown them, if they changed. */
  save(): Promise<void> {
    return this.saving.run(async () => {
      const { text } = this
      try {
        this.book.value = await policyApi.save(text, this.stored)
      } catch (error) {
        if (isStatus(error, 409)) await this.read()
        throw error
      }
      // What was typed meanwhile is an edit of what has just been saved.
      this.saved = this.text === text
      this.draft = this.saved ? undefined : { text: this.text, was: this.stored }
    })
  }

  discard(): void {
    this.draft = undefined
    this.saving.error = ''
  }
}
