import { api, chatPath } from '../api.ts'
import { messageOf, resultOf } from '../request.ts'
import { size } from '../format.ts'
import { UPLOADS, type Uploaded } from '../gateway.ts'

export class Upload {
  /** From 0 to 1. */
  progress = $state(0)
  error = $state('')
  readonly request = new XMLHttpRequest()

  constructor(readonly file: File) {}
}

/** The files that are on their way into a draft, or could not get there. */
export class Uploads {
  all = $state.raw<Upload[]>([])

  constructor(
    private readonly chat: string,
    private readonly draft: { files: Uploaded[] },
  ) {}

  add(files: Iterable<File>): void {
    for (const file of files) {
      const upload = new Upload(file)
      this.all = [...this.all, upload]
      this.start(upload)
    }
  }

  start(upload: Upload): void {
    const { file, request } = upload
    const others = this.all.filter((each) => each !== upload && !each.error)
    upload.progress = 0
    upload.error = refusalOf(file, others.length + this.draft.files.length)
    if (upload.error) return
    // Unlike fetch, this tells how much has been sent.
    request.open(
      'POST',
      `${chatPath(this.chat)}/attachments?${new URLSearchParams({ name: file.name })}`,
    )
    request.setRequestHeader('content-type', 'application/octet-stream')
    request.upload.onprogress = ({ loaded, total }) => (upload.progress = loaded / total)
    request.onload = request.onerror = () => {
      try {
        const uploaded = resultOf<Uploaded>(request.status, request.responseText)
        this.draft.files = [...this.draft.files, uploaded]
        this.cancel(upload)
      } catch (error) {
        upload.error = messageOf(error)
      }
    }
    request.send(file)
  }

  cancel(upload: Upload): void {
    upload.request.abort()
    this.all = this.all.filter((each) => each !== upload)
  }

  remove({ id }: Uploaded): void {
    this.draft.files = this.draft.files.filter((file) => file.id !== id)
    // If this fails the file only lies unused, in a folder that git ignores.
    api.discard(this.chat, id).catch(() => undefined)
  }
}

function refusalOf(file: File, others: number): string {
  if (file.size > UPLOADS.bytes)
    return `It is larger than ${size(UPLOADS.bytes)}, which is the limit.`
  return others < UPLOADS.files ? '' : `A message can have ${UPLOADS.files} files at most.`
}
