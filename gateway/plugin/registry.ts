import { EventEmitter } from 'node:events'

/** The items of one extension point, by name. */
export class Registry<Item extends { name: string }> extends EventEmitter<{ add: [item: Item] }> {
  /** A name keeps its position while its plugin restarts. */
  private readonly items = new Map<string, Item | undefined>()

  /** Returns a function that takes the item out again. */
  add(item: Item): () => void {
    if (this.items.get(item.name)) throw new Error(`"${item.name}" has been added already`)
    this.items.set(item.name, item)
    this.emit('add', item)
    return () => this.items.set(item.name, undefined)
  }

  /** For the gateway's own items, which stay. */
  addAll(...lists: Item[][]): void {
    for (const item of lists.flat()) this.add(item)
  }

  get(name: string): Item | undefined {
    return this.items.get(name)
  }

  all(): Item[] {
    return [...this.items.values()].filter((item) => item !== undefined)
  }

  names(): string[] {
    return this.all().map((item) => item.name)
  }
}
