import { received, startKiroGateway } from '../support/kiro.ts'

export const ENGINES = ['v3', 'v2']

/** A gateway on the simulator, and a chat in it. */
export async function kiroChat(options) {
  const gateway = await startKiroGateway(options)
  const got = (method) => received(gateway.userHome, method)
  return { gateway, chat: await gateway.newChat(), got }
}

export function toolsOf(chat) {
  return chat.items('tool').map((item) => item.tool)
}

export function promptOf(chat, text) {
  const prompts = [...chat.items('prompt'), ...chat.transcript.waiting]
  return prompts.find((prompt) => prompt.text === text)
}

/** Sends a prompt, answers its one card, and returns that card with the turn's end. */
export async function decide(chat, prompt, choice, { kind, text } = {}) {
  const turn = chat.ask(prompt)
  const card = await chat.openCard(kind)
  await chat.answer(card, choice, text)
  return { card, ...(await turn) }
}
