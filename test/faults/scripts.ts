// The messages of a storm, as scripts for the Kiro simulator. Each has a number, which marks the
// words that it makes the agent say, such as `w12a`, and the line that its command writes.

export const LEDGER = 'ran.txt'

/** In two steps, so that the word stands only in the answer, and in no quote of the message. */
const say = (number, letter) => `say w${number}\nsay ${letter}. `
const run = (number, command) => `${say(number, 'a')}\nrun ${command}\n${say(number, 'z')}`
const note = (number, fate) => `echo ${fate}-${number} >>${LEDGER}`

export const scripts = {
  quick: (number) => say(number, 'a'),
  slow: (number) => ['a', 'b', 'c', 'd'].map((each) => say(number, each)).join('\nsleep 400\n'),
  long: (number, words) => `${say(number, 'a')}\nflood ${words}\n${say(number, 'z')}`,
  allowed: (number) => run(number, note(number, 'allow')),
  denied: (number) => run(number, note(number, 'deny')),
  daemon: (number) =>
    run(number, `${note(number, 'allow')}; setsid sleep 3600 >/dev/null 2>&1 </dev/null &`),
}

export function wordsIn(text) {
  return text.match(/w\d+[a-z]\./g) ?? []
}

/** The number of the message that this text is, if it is one. */
export function numberOf(text) {
  return Number(/^say w(\d+)\n/m.exec(text)?.[1]) || undefined
}

/** The line that a card's command would write, and the button that is to be pressed for it. */
export function callOn(text) {
  const [, line, fate] = /echo ((allow|deny)-\d+) /.exec(text) ?? []
  return line && { line, label: fate === 'allow' ? 'Allow' : 'Deny' }
}
