// `kiro-cli login` and `logout`. To answer a device code, write `approve` or `refuse` to the file
// `device-<code>` in the sign-in folder.
import { randomBytes } from 'node:crypto'
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { knobs, readFlags, readText, refuse, signInFile, signInFolder, writeText } from './files.js'

const FLAGS = {
  'use-device-flow': { type: 'boolean' },
  license: { type: 'string' },
  'identity-provider': { type: 'string' },
  region: { type: 'string' },
}
const bold = (text) => `\x1b[1m${text}\x1b[0m`

export async function login(args, account) {
  const flags = readFlags(args, FLAGS)
  if (account) refuse('Already logged in, please logout with kiro-cli logout first', 1)
  if (!flags.license) await ask('Select login method')
  if (!flags['use-device-flow']) refuse('Failed to open a browser', 1)
  const isPro = flags.license === 'pro'
  const startUrl = isPro
    ? await ask('Enter Start URL', flags['identity-provider'])
    : 'https://view.awsapps.com/start'
  const region = isPro ? await ask('Enter Region', flags.region) : 'us-east-1'
  if (!startUrl || !region) refuse('A start URL and a region are needed', 1)

  const code = randomBytes(4).toString('hex').toUpperCase().replace(/.{4}/, '$&-')
  if (knobs.loginStuck) console.log(bold(knobs.loginStuck))
  else await showCode(startUrl, code)
  if ((await answerTo(code)) !== 'approve') refuse('Authorization was denied', 1)
  const accountType = isPro ? 'IamIdentityCenter' : 'BuilderId'
  writeText(signInFile, JSON.stringify({ accountType, email: 'dev@example.com', startUrl, region }))
  console.log('Logged in successfully')
}

export function logout() {
  if (!existsSync(signInFile)) refuse('Not logged in', 1)
  rmSync(signInFile)
  console.log('You are now logged out')
}

/** Enter takes what a flag has offered. */
async function ask(prompt, offered = '') {
  if (!process.stdin.isTTY) refuse('not a terminal', 1)
  const terminal = createInterface(process.stdin, process.stdout)
  const typed = await terminal.question(`\x1b[33m?\x1b[0m ${bold(prompt)} › ${offered}`)
  terminal.close()
  return offered + typed
}

/** The address comes in two pieces, as any output may. */
async function showCode(startUrl, code) {
  console.log(`\nConfirm the following code in the browser\nCode: ${bold(code)}\n`)
  process.stdout.write(`Open this URL: \x1b[4m${startUrl}/#/device?user_code=${code.slice(0, 4)}`)
  await sleep(20)
  console.log(`${code.slice(4)}\x1b[0m`)
}

async function answerTo(code) {
  const file = join(signInFolder, `device-${code}`)
  for (let frame = 0; !readText(file); frame++) {
    process.stdout.write(`\r\x1b[2K\x1b[?25l${'▰▱'[frame % 2]} Logging in...`)
    await sleep(50)
  }
  process.stdout.write('\r\x1b[2K\x1b[?25h')
  const answer = readText(file).trim()
  rmSync(file)
  return answer
}
