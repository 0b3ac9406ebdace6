// Whose fault an uncaught error is. A socket's error, or that of a request which nobody awaits,
// has no frame of the plugin in its stack, so what a plugin starts is followed too.
import { AsyncLocalStorage } from 'node:async_hooks'
import { pathToFileURL } from 'node:url'

/** Takes the uncaught errors of one run of a plugin. */
export type OnFault = (error: unknown) => void

export const atFault = new AsyncLocalStorage<OnFault | undefined>()

/** The same item, with whatever its methods start laid to `onFault`. */
export function followed<Item extends object>(item: Item, onFault: OnFault): Item {
  // A proxy may not stand in for what is frozen.
  if (Object.isFrozen(item)) return item
  return new Proxy(item, {
    get(_, key) {
      const member: unknown = Reflect.get(item, key)
      if (typeof member !== 'function') return member
      return (...args: unknown[]): unknown =>
        atFault.run(onFault, () => Reflect.apply(member, item, args) as unknown)
    },
  })
}

/** Whether the stack has a frame in this file or folder. */
export function isThrownIn(source: string, error: unknown): boolean {
  const stack = String((Object(error) as Partial<Error>).stack)
  return [source, pathToFileURL(source).href].some(
    (at) => stack.includes(`${at}/`) || stack.includes(`${at}:`),
  )
}
