import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Refusal } from '../../gateway/errors.ts'
import {
  nextTimes,
  readCron,
  readOrder,
  readZone,
  takeTime,
  takeZone,
} from '../../plugins/schedules/times.ts'

test.for([
  ['30 9 * * 1-5 Do it', '30 9 * * 1-5'],
  ['30\u00a09  *\t* MON–FRI\nDo it', '30 9 * * mon-fri'],
  ['`*/5 * * * *` Do it', '*/5 * * * *'],
  ['“0 0 1 * *” Do it', '0 0 1 * *'],
  ['@Daily Do it', '@daily'],
  ['every hour Do it', '@hourly'],
  ['Weekdays 9:30 Do it', '30 9 * * 1-5'],
  ['every day at 07.05, Do it', '5 7 * * *'],
  ['daily 9 Do it', '0 9 * * *'],
  ['daily 9:00: Do it', '0 9 * * *'],
  ['every Sunday at 12am Do it', '0 0 * * 0'],
  ['weekends 12:15 PM Do it', '15 12 * * 0,6'],
])('%j begins with the time %j', ([typed, cron]) => {
  const [read, rest] = takeTime(typed)
  expect([read, rest.trim()]).toEqual([cron, 'Do it'])
})

test.for([
  ['61 * * * *', 'field 1, “61”, is no minute'],
  ['0 9 * * Do', 'field 5, “Do”, is no day of the week'],
  ['0 9 *', 'it ends before the month'],
  ['0 0 9 * * *', 'it has a sixth field'],
  ['0 0 31 2 *', 'that day never comes'],
  ['daily 25:00', 'is no hour'],
  ['@reboot', 'none of @hourly'],
  ['0 9 * * 1 2027', '“2027” is left over'],
])('%j is refused: %s', ([typed, why]) => {
  expect(() => readCron(typed)).toThrow(why)
})

test.for([
  ['daily 6 p.m. Do it', '0 18 * * *', undefined],
  ['hourly: Do it', '@hourly', undefined],
  ['daily 9 in Europe/Berlin Do it', '0 9 * * *', 'Europe/Berlin'],
  ['daily 9 (Europe/Berlin) Do it', '0 9 * * *', 'Europe/Berlin'],
  ['daily 9 Canada/Eastern. Do it', '0 9 * * *', 'Canada/Eastern'],
])('%j is read whole', ([typed, cron, zone]) => {
  expect(readOrder(typed)).toEqual({ cron, zone, text: 'Do it' })
})

test.for([
  ['daily 9am PST Do it', '“PST” does not say when the clocks change'],
  ['daily 9 UTC+5:30 Do it', 'Name it by a city'],
  ['daily 9 America/New York Do it', 'Did you mean America/New_York?'],
  ['@daily 9:00 Do it', '“@daily 9:00” is not a time: “9:00” is left over'],
  ['daily 9 and 17 Do it', '“and 17” is left over'],
  ['daily 0 9 * * * Do it', 'is left over'],
  ['0 0 9 * * mon-fri Do it', 'it has a sixth field'],
])('%j does not run at some other time', ([typed, why]) => {
  expect(() => readOrder(typed)).toThrow(why)
})

test('a prompt can begin with a number', () => {
  for (const time of ['daily 9', '@daily', '"0 9 * * *"', '0 9 * * * UTC'])
    expect(readOrder(`${time} 3 tips, in short`).text).toBe('3 tips, in short')
})

test('a zone is known however it is typed, and a path or a word is none', () => {
  expect(takeZone(' europe/berlin: Go')).toEqual(['Europe/Berlin', ' Go'])
  expect(takeZone(' utc Go')).toEqual(['UTC', ' Go'])
  expect(takeZone(' src/app is slow')).toEqual([undefined, ' src/app is slow'])
  expect(takeZone(' Japan office news')).toEqual([undefined, ' Japan office news'])
  expect(() => takeZone('Europe/Berln Go')).toThrow('Did you mean Europe/Berlin?')
  expect(readZone('America/New York')).toBe('America/New_York')
})

test('a daily time runs once on the days when the clocks change', () => {
  const around = (day) =>
    nextTimes('30 2 * * *', 'Europe/Berlin', Date.parse(day), 3).map((at) =>
      new Date(at).toISOString().slice(5, 16),
    )
  expect(around('2027-03-27')).toEqual(['03-27T01:30', '03-28T01:00', '03-29T00:30'])
  expect(around('2027-10-30')).toEqual(['10-30T00:30', '10-31T00:30', '11-01T01:30'])
  const duringTheRepeat = Date.parse('2027-10-31T01:10Z')
  const [next] = nextTimes('30 2 * * *', 'Europe/Berlin', duringTheRepeat)
  expect(new Date(next).toISOString()).toMatch(/^2027-11-01/)
})

test('any line is refused with a reason, or has a next time and reads back the same', async () => {
  const field = fc.oneof(fc.constant('*'), fc.stringMatching(/^[\d*,/#L?:-]{1,4}$/))
  const line = fc.array(field, { minLength: 4, maxLength: 6 }).map((fields) => fields.join(' '))
  const holds = fc.property(fc.oneof(line, fc.string()), (typed) => {
    let cron
    try {
      cron = readCron(typed)
    } catch (error) {
      return error instanceof Refusal
    }
    return (
      readCron(cron) === cron && nextTimes(cron, 'Asia/Kolkata', Date.now())[0] > Date.now() - 1000
    )
  })
  await fc.assert(holds, { seed: 8, numRuns: 500 })
})
