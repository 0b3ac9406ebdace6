/** It goes into addresses, where `..` would lead to another part of the forge. */
export function isRepoPath(path: string): boolean {
  const names = path.split('/')
  return names.length > 1 && names.every((name) => /^(?!\.+$)[\w.-]{1,255}$/.test(name))
}

/** The repository that a git address names, if it is under `site` or on that host by SSH. */
export function pathAt(site: string, address: string): string | undefined {
  const home = new URL(`${site}/`)
  const url = URL.parse(address.replace(/^(\w[\w.-]*@[\w.-]+):\/?/, 'ssh://$1/'))
  if (!url) return undefined
  const prefix = url.protocol === 'ssh:' ? '/' : home.pathname
  const isHere =
    url.protocol === 'ssh:'
      ? url.hostname.toLowerCase() === home.hostname
      : url.origin === home.origin && url.pathname.startsWith(prefix)
  const path = url.pathname.slice(prefix.length).replace(/(\.git)?\/?$/, '')
  return isHere && isRepoPath(path) ? path : undefined
}
