import type { Stats } from 'node:fs'

/** Changes when a file is saved. */
export function versionOf({ ino, size, mtimeMs }: Stats): string {
  return [ino, size, mtimeMs].join()
}

const WIDTH = 5

/** What stat said of each of many paths. They are loaded for every turn, so they are one block. */
export class Stamps {
  private numbers: Float64Array

  constructor(numbers: Float64Array = new Float64Array(1024 * WIDTH)) {
    this.numbers = numbers
  }

  /** `began` is a time before the stats were taken. */
  set(place: number, mode: number, { ino, size, mtimeMs, ctimeMs }: Stats, began: number): void {
    if (place * WIDTH === this.numbers.length) {
      const old = this.numbers
      this.numbers = new Float64Array(2 * old.length)
      this.numbers.set(old)
    }
    // A second write within one tick of the file system's clock would leave the times as they are.
    const tickMs = ctimeMs % 1000 ? 20 : 2000
    const changedMs = ctimeMs > began - tickMs ? NaN : ctimeMs
    this.numbers.set([mode, ino, size, mtimeMs, changedMs], place * WIDTH)
  }

  first(count: number): Float64Array {
    return this.numbers.subarray(0, count * WIDTH)
  }

  modeAt(place: number): number | undefined {
    return this.numbers[place * WIDTH]
  }

  versionAt(place: number): string {
    return this.numbers.subarray(place * WIDTH + 1, place * WIDTH + 4).join()
  }

  /** Whether the path is sure not to have changed. */
  vouchesFor(place: number, { ino, size, mtimeMs, ctimeMs }: Stats): boolean {
    const { numbers } = this
    const at = place * WIDTH
    return (
      numbers[at + 1] === ino &&
      numbers[at + 2] === size &&
      numbers[at + 3] === mtimeMs &&
      numbers[at + 4] === ctimeMs
    )
  }
}
