import { readdirSync, readFileSync } from 'node:fs'

/** Prints the median of several runs, with their range and the goal if there is one. */
export async function measure(name, { runs = 7, ...options }, once) {
  const values = []
  for (let run = 0; run < runs; run++) values.push(await once(run))
  report(name, options, values)
}

export function report(name, { unit, goal }, values) {
  const show = (share) => Number(quantile(values, share).toPrecision(3)).toLocaleString('en')
  const range = values.length > 1 ? `(${show(0)} to ${show(1)}, ${values.length} runs)` : ''
  const figure = `${show(0.5)} ${unit}`
  console.log(`${name.padEnd(66)}${figure.padStart(16)}  ${range}${goal ? `  goal: ${goal}` : ''}`)
}

export function quantile(values, share) {
  const sorted = Float64Array.from(values).sort()
  return sorted[Math.min(Math.floor(share * sorted.length), sorted.length - 1)]
}

export async function timed(work) {
  const began = performance.now()
  await work()
  return performance.now() - began
}

/** What a process holds, and the CPU time that all of its threads have used. */
export function usageOf({ pid }) {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8')
  const mib = (name) => new RegExp(`${name}:\\s+(\\d+)`).exec(status)[1] / 1024
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8')
    .split(') ')[1]
    .split(' ')
    .slice(11)
  return {
    mib: mib('VmRSS'),
    peakMib: mib('VmHWM'),
    cpuSeconds: (Number(user) + Number(system)) / 100,
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
  }
}
