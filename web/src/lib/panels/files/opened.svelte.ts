import { Action } from '../../action.svelte.ts'
import { isStatus, messageOf } from '../../request.ts'
import type { Facts, Files } from './api.ts'
import { decode, emptied, encode, type Decoded } from './codec.ts'
import { editOf, setEdit } from './edits.ts'

/** One file as it is on disk, and what has been typed over it. */
export class Opened {
  facts = $state.raw<Facts>()
  /** Its text on disk, or the last that it had. */
  saved = $state.raw<Decoded>()
  missing = $state(false)
  error = $state('')
  readonly saving = new Action()
  private reading = false
  private saves = 0

  readonly edit = $derived.by(() => editOf(this.files.chat, this.path))
  readonly text = $derived(this.edit?.text ?? this.saved?.text)
  /** Whether the file has changed under the edit. */
  readonly clashes = $derived(
    Boolean(this.edit && this.facts && this.edit.version !== this.facts.version),
  )

  constructor(
    private readonly files: Files,
    readonly path: string,
  ) {}

  async refresh(): Promise<void> {
    if (this.reading || this.saving.busy) return
    this.reading = true
    await this.read()
    this.reading = false
  }

  type(text: string): void {
    const { edit, facts, saved } = this
    const begun = edit ?? (saved && { version: facts?.version, form: emptied(saved) })
    const isSaved = facts && text === saved?.text
    setEdit(this.files.chat, this.path, isSaved ? undefined : begun && { ...begun, text })
  }

  discard(): void {
    setEdit(this.files.chat, this.path)
    this.saving.error = ''
  }

  /** Only `over` replaces what someone else has written, and only the version that has been seen. */
  save(over = false): Promise<void> {
    return this.saving.run(async () => {
      const { edit, missing, path, saved } = this
      if (!edit) return
      if (!this.facts && !missing) throw new Error(this.error || 'The file is still being read.')
      const bytes = encode(edit.text, saved?.encoding === edit.form.encoding ? saved : edit.form)
      const from = missing ? undefined : (over ? this.facts : edit)?.version
      this.saves++
      try {
        const version = await this.files.write(path, new Blob([bytes]), from)
        const typedSince = this.text ?? edit.text
        this.take({ path, isFolder: false, bytes: bytes.length, version }, decode(bytes))
        // The text may read otherwise now, as when its one stray byte has gone.
        const isSaved = typedSince === edit.text
        setEdit(this.files.chat, path, isSaved ? undefined : { ...edit, text: typedSince, version })
      } catch (error) {
        if (isStatus(error, 409)) await this.read()
        // A clash has a notice of its own.
        if (!isStatus(error, 409) || !(this.clashes || this.missing || !this.edit)) throw error
      }
    })
  }

  private async read(): Promise<void> {
    const { saves } = this
    try {
      const { content, ...facts } = await this.files.open(this.path, this.facts?.version)
      if (saves !== this.saves) return
      if (content !== undefined) this.take(facts, decode(Uint8Array.fromBase64(content)))
      else this.take(facts, facts.version ? this.saved : undefined)
      if (this.edit && this.edit.text === this.saved?.text) this.discard()
    } catch (error) {
      if (saves !== this.saves) return
      this.error = messageOf(error)
      this.missing = isStatus(error, 404)
      if (this.missing) this.facts = undefined
    }
  }

  private take(facts: Facts, saved?: Decoded): void {
    this.facts = facts
    this.saved = saved
    this.missing = false
    this.error = ''
  }
}
