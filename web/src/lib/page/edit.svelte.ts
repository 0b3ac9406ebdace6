import { Action } from '../action.svelte.ts'
import { isStatus } from '../request.ts'
import { Loaded } from '../loaded.svelte.ts'

interface Source<Value> {
  read: () => Promise<Value>
  /** It is refused with 409 unless `was` is the text that is stored. */
  save: (text: string, was: string) => Promise<Value>
}

/** A text as the gateway has it, and an edit of it that is not saved yet. */
export class Edit<Value extends { text: string }> {
  readonly loaded = new Loaded<Value>()
  readonly saving = new Action()
  saved = $state(false)
  private draft = $state.raw<{ text: string; was: string }>()

  constructor(private readonly source: Source<Value>) {}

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

  /** Whether the text has changed elsewhere since the edit began. */
  get stale(): boolean {
    return this.draft !== undefined && this.draft.was !== this.stored
  }

  get stored(): string {
    return this.loaded.value?.text ?? ''
  }

  read(): Promise<void> {
    return this.loaded.load(this.source.read)
  }

  /** Replaces the text as it was last read. The page has shown that, if it changed. */
  save(): Promise<void> {
    return this.saving.run(async () => {
      const { text } = this
      try {
        this.loaded.set(await this.source.save(text, this.stored))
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
