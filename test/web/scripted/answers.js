// Long answers of several shapes, for the agent to stream.
const SIZE = 100_000

function repeated(start, part, end = '') {
  let text = start
  for (let n = 1; text.length < SIZE; n++) text += part(n)
  return text + end
}

const code = (n) => `export async function upload${n}(file: File, limit = ${n}): Promise<boolean> {
  // Each retry waits twice as long as the last.
  for (let attempt = 0; attempt < limit; attempt++) {
    if (await send(file, { name: \`part-\${attempt}\`, mode: 'append' })) return true
    await sleep(Math.min(30_000, 250 * 2 ** attempt))
  }
  return false
}
`

export const section = (n) => `## Step ${n}

The **upload** in \`src/upload${n}.ts\` retried at once, which *flooded* the server. It now waits, as
[the guide](https://example.com/retries) advises, and gives up after ${n} attempts.

- The wait doubles each time.
- A little jitter keeps clients apart.

\`\`\`ts
${code(n)}\`\`\`

`

export const ANSWERS = {
  mixed: () => repeated('', section),
  code: () => repeated('```ts\n', code, '```\n'),
  list: () =>
    repeated('', (n) => `${n}. Rename \`upload${n}\` to **send${n}**, and fix its callers\n`),
  table: () =>
    repeated(
      '| File | Lines | State | Note |\n|---|--:|---|---|\n',
      (n) => `| \`src/upload${n}.ts\` | ${n * 7} | **changed** | Waits before it retries |\n`,
    ),
  paragraph: () =>
    repeated('', (n) => `Attempt ${n} of the **upload** waits in \`send\` a while. `),
}
