import { SvelteSet } from 'svelte/reactivity'
import { goto } from '$app/navigation'
import { Action } from '../../action.svelte.ts'
import { isWithin } from '../../gateway.ts'
import { messageOf } from '../../request.ts'
import { Files } from './api.ts'
import { editedPaths, editOf, setEdit } from './edits.ts'
import { fileLink } from '../../workbench/link.ts'
import { joined, parentOf } from './paths.ts'

export interface Entry {
  path: string
  isFolder: boolean
  /** The workspace or a granted folder, which can be neither renamed nor deleted. */
  isTop?: boolean
}

/** What the parts of the panel share. */
export class Explorer {
  readonly files: Files
  readonly unfolded = new SvelteSet<string>()
  readonly uploading = new Action()
  /** The path in the address. */
  current = $state('')
  /** Counts up whenever the files may have changed. What shows them reads them again. */
  beat = $state(0)
  menu = $state<Entry>()
  private rereading = Promise.resolve()

  constructor(chat: string) {
    this.files = new Files(chat)
  }

  /** Folders are read again one by one, so that what a person opens never waits behind them all. */
  inTurn(read: () => Promise<void>): Promise<void> {
    return (this.rereading = this.rereading.then(read))
  }

  unfold(folder: string): void {
    for (let each = folder; each; each = parentOf(each)) this.unfolded.add(each)
  }

  /** For an address that names a folder, or spells a file's path in another way. */
  redirect({ path, isFolder }: Entry): void {
    if (isFolder) this.unfold(path)
    const link = isFolder ? fileLink('') : fileLink(path) + location.hash
    void goto(link, { reset: false, replace: true })
  }

  async create(folder: string, name: string, isFolder: boolean): Promise<void> {
    const path = joined(folder, name)
    await (isFolder ? this.files.makeFolder(path) : this.files.write(path, new Blob()))
    this.unfold(isFolder ? path : folder)
    await this.changed(isFolder ? this.current : path)
  }

  async move(from: string, wanted: string): Promise<void> {
    const { chat } = this.files
    if (editOf(chat, wanted)) throw new Error('That name has unsaved edits. Save or discard them.')
    const { path: to } = await this.files.move(from, wanted)
    const moved = (path: string): string =>
      isWithin(path, from) ? to + path.slice(from.length) : path
    for (const path of this.editedIn(from)) {
      const edit = editOf(chat, path)
      setEdit(chat, path)
      setEdit(chat, moved(path), edit)
    }
    for (const folder of Array.from(this.unfolded)) this.unfolded.add(moved(folder))
    await this.changed(moved(this.current))
  }

  async remove(path: string): Promise<void> {
    await this.files.remove(path)
    for (const each of this.editedIn(path)) setEdit(this.files.chat, each)
    await this.changed(isWithin(this.current, path) ? '' : this.current)
  }

  upload(folder: string, chosen: File[]): Promise<void> {
    return this.uploading.run(async () => {
      const failures: string[] = []
      this.unfold(folder)
      for (const file of chosen) {
        await this.files
          .write(joined(folder, file.name), file)
          .catch((error: unknown) => failures.push(`${file.name}: ${messageOf(error)}`))
        this.beat++
      }
      if (failures.length) throw new Error(failures.join('\n'))
    })
  }

  editedIn(folder: string): string[] {
    return editedPaths(this.files.chat).filter((path) => isWithin(path, folder))
  }

  private async changed(current: string): Promise<void> {
    if (current !== this.current) await goto(fileLink(current), { reset: false })
    this.beat++
  }
}
