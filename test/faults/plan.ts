// What happens in a storm, drawn from its seed. Only the timing is left to the machine.
import * as fc from 'fast-check'

const weighted = (weights) =>
  fc.oneof(
    ...Object.entries(weights).map(([name, weight]) => ({ weight, arbitrary: fc.constant(name) })),
  )

const step = fc.record({
  act: weighted({ send: 8, answer: 7, spoil: 3, drop: 1, stall: 1, killAgent: 2, killKeeper: 1 }),
  script: weighted({ quick: 3, slow: 3, long: 1, allowed: 3, denied: 2, daemon: 1 }),
  /** Picks among whatever there is to pick from: people, processes, methods, faults. */
  dice: fc.array(fc.nat(9999), { minLength: 3, maxLength: 3 }),
  pauseMs: fc.constantFrom(0, 5, 30, 150, 400, 900),
})

const round = fc.record({
  steps: fc.array(step, { minLength: 6, maxLength: 18, size: 'max' }),
  delayMs: fc.constantFrom(0, 2, 10, 50, 250),
  dice: fc.array(fc.nat(9999), { minLength: 3, maxLength: 3 }),
})

/** What each kill waits for. They take turns, so that a short storm meets the first six. */
const MOMENTS = 'running speaking asking sending answering starting prompting any'.split(' ')

/** One round for each kill of the gateway. */
export async function plan(seed, kills) {
  const rounds = await fc.sample(fc.noBias(round), { seed, numRuns: kills })
  return rounds.map((each, position) => ({ ...each, moment: pick(MOMENTS, position) }))
}

export function pick(choices, die) {
  return choices[die % choices.length]
}
