/** Prints the median of several runs, with their range and the goal if there is one. */
export async function measure(name, { unit, runs = 7, goal }, once) {
  const values = []
  for (let run = 0; run < runs; run++) values.push(await once(run))
  values.sort((one, other) => one - other)
  const show = (value) => Number(value.toPrecision(3)).toLocaleString('en')
  const range = `(${show(values[0])} to ${show(values.at(-1))}, ${runs} runs)`
  const figure = `${show(values[runs >> 1])} ${unit}`
  console.log(`${name.padEnd(66)}${figure.padStart(16)}  ${range}${goal ? `  goal: ${goal}` : ''}`)
}

export async function timed(work) {
  const began = performance.now()
  await work()
  return performance.now() - began
}
