export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1)
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')))
}

export function joined(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name
}

/** Where a document's link leads. One that begins with a slash starts from the workspace's top. */
export function resolved(folder: string, link: string): string {
  const steps = link.split('/')
  return steps.reduce(
    (at, step) => (step === '..' ? parentOf(at) : step === '.' ? at : step && joined(at, step)),
    folder,
  )
}
