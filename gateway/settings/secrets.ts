import { z } from 'zod'

const MASK = '[secret]'
/** A shorter value would mask ordinary words. */
const SHORTEST = 6
/** This much of the start of a secret is taken for the secret. */
const TELLING_CHARS = 14

/** A README puts a key among other variables, and people paste that as it is. */
const SECRET_NAME = /key|token|secret|passw|credential/i

/** Marks a setting whose value must reach no log, report or browser. */
export function secret<Schema extends z.ZodType>(schema: Schema): Schema {
  return schema.meta({ secret: true })
}

/** The secret values that have been seen since the start, replaced ones included. */
export class Secrets {
  private readonly values = new Set<string>()

  /** Looks inside objects and records too. In a record, a secret is also known by its name. */
  learn(schema: z.core.$ZodType | undefined, value: unknown): void {
    const entries: [string, unknown][] =
      typeof value === 'object' && value ? Object.entries(value) : []
    if (schema && z.globalRegistry.get(schema)?.secret) {
      for (const each of [value, ...entries.map(([, inner]) => inner)]) this.add(each)
    } else if (schema instanceof z.ZodDefault) this.learn(schema.unwrap(), value)
    else if (schema instanceof z.ZodRecord) {
      for (const [name, inner] of entries) {
        if (SECRET_NAME.test(name)) this.add(inner)
        this.learn(schema.valueType, inner)
      }
    } else if (schema instanceof z.ZodObject) {
      for (const [key, inner] of entries) this.learn(schema.shape[key], inner)
    }
  }

  /** Hides secrets, and those that were cut short, without changing the length of the text. */
  blot(text: string, mark = '•'): string {
    for (const value of this.values) {
      const start = value.slice(0, TELLING_CHARS)
      if (!text.includes(start)) continue
      const [before = '', ...after] = text.split(start)
      const blotted = after.map((rest) => {
        let same = 0
        while (same < rest.length && rest[same] === value[start.length + same]) same++
        return mark.repeat(start.length + same) + rest.slice(same)
      })
      text = before + blotted.join('')
    }
    return text
  }

  /** Text that is still growing, without an end that may turn out to be the start of a secret. */
  withoutRisk(text: string): string {
    for (let length = TELLING_CHARS - 1; length > 0; length--) {
      const end = text.slice(-length)
      if (end && [...this.values].some((value) => value.startsWith(end)))
        return text.slice(0, -end.length)
    }
    return text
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
