import type { z } from 'zod'

const MASK = '[secret]'
/** A shorter value would mask ordinary words. */
const SHORTEST = 6

/** Marks a setting whose value must reach no log, report or browser. */
export function secret<Schema extends z.ZodType>(schema: Schema): Schema {
  return schema.meta({ secret: true })
}

/** The secret values that have been seen since the start, replaced ones included. */
export class Secrets {
  private readonly values = new Set<string>()

  learn(schema: z.ZodObject, values: Record<string, unknown>): void {
    for (const [key, field] of Object.entries<z.ZodType>(schema.shape)) {
      if (field.meta()?.secret) this.add(values[key])
    }
  }

  add(value: unknown): void {
    if (typeof value !== 'string' || value.length < SHORTEST) return
    // A log line is JSON, and an address escapes some characters.
    const escaped = [JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())]
    for (const form of [value, ...escaped]) this.values.add(form)
  }

  mask(text: string): string {
    for (const value of this.values) text = text.replaceAll(value, MASK)
    return text.replace(/(https?:\/\/)[^\s/@"\\]{1,500}@/g, `$1${MASK}@`)
  }
}
