// When a schedule runs: cron lines and time zones, as people type them.
import { Cron } from 'croner'
import { closest } from 'fastest-levenshtein'
import { messageOf, Refusal } from '../../gateway/api.ts'

const FIELDS = ['minute', 'hour', 'day of the month', 'month', 'day of the week']
const DAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday']
const WEEKDAYS = new Map([
  ['daily', '*'],
  ['day', '*'],
  ['weekday', '1-5'],
  ['weekend', '0,6'],
  ...DAYS.map((day, number) => [day, String(number)] as const),
])
/** Such as `weekdays 9:30` or `every Monday at 6 pm`. */
const IN_WORDS =
  /^(?:every +)?([a-z]+?)s? +(?:at +)?(\d\d?)(?:[:.](\d\d))?(?: ?([ap])\.?m\.?)?(?![^\s,:])(?!:\d)/i
const DAY = `(?:[0-7]|${DAYS.map((day) => day.slice(0, 3)).join('|')})`
/** The last of six fields, where the first was meant for seconds. */
const SIXTH_FIELD = new RegExp(String.raw`^(?:[*?]|${DAY}(?:[-,]${DAY})*)(?:\s|$)`, 'i')
/** Such as `at 9` after `@daily`, or `and 17:00` after `daily 9`. */
const MORE_TIME =
  /^(?:(?:and|at|to) +\d[\d:.]*|\d\d?(?:[:.]\d\d| ?[ap]\.?m\.?)|\d\d? \*)(?=[\s,:]|$)/i
/** These stand for several zones, or for half of the year. */
const SHORT_ZONE = /^(?:[ecmp][sd]t|[cew]es?t|[bijk]st|a[cew][sd]t|(?:utc|gmt)[+-][\d:]+)$/i
const EXAMPLE = 'Write it like “weekdays 9:30”, or as five cron fields: “30 9 * * 1-5”.'

/** Reads `<when> [zone] <prompt>`. No part of the time may end up in the prompt, unheeded. */
export function readOrder(typed: string): { cron: string; zone?: string; text: string } {
  const [cron, afterTime] = takeTime(typed)
  const rest = afterTime.replace(/^[,:]/, '').trim()
  const [more] = MORE_TIME.exec(rest) ?? []
  if (more) throw leftOver(typed.slice(0, typed.indexOf(rest)) + more, more)
  const [zone, text] = takeZone(rest)
  return { cron, zone, text: text.trim() }
}

/** Takes the time off the start of a text, as a cron line. */
export function takeTime(typed: string): [cron: string, rest: string] {
  const text = typed.trimStart()
  const [quoted, inner] = /^[`"'“‘]([^\n]*?)[`"'”’]/.exec(text) ?? []
  if (quoted && inner !== undefined) return [readCron(inner), text.slice(quoted.length)]

  const [words, days = '', hour, minute = '0', half] = IN_WORDS.exec(text.replace(/\s/g, ' ')) ?? []
  const weekdays = WEEKDAYS.get(days.toLowerCase())
  if (words && weekdays) {
    const line = `${Number(minute)} ${onTheClock(Number(hour), half)} * * ${weekdays}`
    return [checked(line), text.slice(words.length).replace(/^[,:]/, '')]
  }

  const [line = ''] = /^(@\w+|(?:every\s+hour|hourly)\b|(?:\S+(?:\s+|$)){1,5})/i.exec(text) ?? []
  const rest = text.slice(line.length)
  if (SIXTH_FIELD.test(rest))
    throw wrong(
      line,
      'it has a sixth field, and seconds are not taken. If that begins the prompt, put the time in quotes',
    )
  return [checked(/^(every\s+hour|hourly)$/i.test(line) ? '@hourly' : line), rest]
}

export function readCron(typed: string): string {
  const [cron, rest] = takeTime(typed)
  if (rest.trim()) throw leftOver(typed, rest.trim())
  return cron
}

/** Takes a zone off the start of a text, if it begins with one. A path such as src/app is none. */
export function takeZone(text: string): [zone: string | undefined, rest: string] {
  const [taken, word = ''] =
    /^\s*(?:in +)?\(?([\w/+-]+(?::\d\d)?)\)?[,:.]?(?=\s|$)/i.exec(text) ?? []
  if (SHORT_ZONE.test(word)) {
    const cure = 'Name it by a city, such as Europe/Berlin or America/New_York.'
    throw new Refusal('invalid', `“${word}” does not say when the clocks change. ${cure}`)
  }
  const area = word.toLowerCase().replace(/\/.*/, '/')
  const isZone =
    /^(utc|gmt|(etc|us|canada|brazil|chile|mexico)\/)$/.test(area) ||
    (area.endsWith('/') && zones().some((zone) => zone.toLowerCase().startsWith(area)))
  return taken && isZone ? [readZone(word), text.slice(taken.length)] : [undefined, text]
}

/** The zone as its database spells it. */
export function readZone(typed: string): string {
  const name = typed.trim().replace(/\s+/g, '_')
  try {
    return Temporal.Now.zonedDateTimeISO(name).timeZoneId
  } catch {
    const begun = zones().find((zone) => zone.toLowerCase().startsWith(`${name.toLowerCase()}_`))
    const nearest = begun ?? closest(name.slice(0, 60), zones())
    throw new Refusal('invalid', `There is no time zone “${typed}”. Did you mean ${nearest}?`)
  }
}

export function nextTimes(cron: string, zone: string, after: number, count = 1): number[] {
  const times = new Cron(cron, { timezone: zone, mode: '5-part' }).nextRuns(count, new Date(after))
  return times.map(Number)
}

/** Enough of them for a person to see that it is what they meant. */
export function comingTimes(cron: string, zone: string): string[] {
  return nextTimes(cron, zone, Date.now(), 3).map((at) => shownTime(at, zone))
}

export function shownTime(at: number, timeZone: string): string {
  const day = { weekday: 'short', day: 'numeric', month: 'short' } as const
  return new Date(at).toLocaleString('en-GB', {
    ...day,
    hour: '2-digit',
    minute: '2-digit',
    timeZone,
  })
}

function onTheClock(hour: number, half: string | undefined): number {
  if (!half || hour > 12) return hour
  return (hour % 12) + (half.toLowerCase() === 'p' ? 12 : 0)
}

function checked(typed: string): string {
  // Phones turn a hyphen into a dash.
  const fields = typed
    .trim()
    .replace(/\p{Pd}/gu, '-')
    .split(/\s+/)
  const line = fields.join(' ').toLowerCase()
  const isNamed = line.startsWith('@')
  if (!isNamed && fields.length < FIELDS.length)
    throw wrong(typed, `it ends before the ${FIELDS[line ? fields.length : 0]}`)
  // Each field alone, since croner does not say in which a fault lies.
  for (const [position, field] of isNamed ? [] : fields.entries()) {
    const alone = FIELDS.map((_, each) => (each === position ? field : '*')).join(' ')
    if (faultIn(alone))
      throw wrong(typed, `field ${position + 1}, “${field}”, is no ${FIELDS[position]}`)
  }
  const fault = faultIn(line)
  if (fault)
    throw wrong(
      typed,
      isNamed ? 'it is none of @hourly, @daily, @weekly, @monthly and @yearly' : fault,
    )
  return line
}

function faultIn(line: string): string | undefined {
  try {
    // croner would take a text with a colon for the date of a single run.
    return line.includes(':') || !nextTimes(line, 'UTC', Date.now()).length
      ? 'that day never comes'
      : undefined
  } catch (error) {
    return messageOf(error)
  }
}

function wrong(typed: string, why: string): Refusal {
  return new Refusal('invalid', `“${typed.trim()}” is not a time: ${why}. ${EXAMPLE}`)
}

function leftOver(typed: string, words: string): Refusal {
  return wrong(typed, `“${words}” is left over after the time`)
}

function zones(): string[] {
  return Intl.supportedValuesOf('timeZone')
}
