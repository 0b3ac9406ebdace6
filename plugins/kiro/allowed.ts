import { withAct, type Peer, type Question } from '../../gateway/api.ts'

const CHOICES: Question['choices'] = [
  { id: 'allow', label: 'Allow', effect: 'allow' },
  { id: 'deny', label: 'Deny', effect: 'deny' },
]

/** Has policy, or else a card, decide on something that Kiro would not ask about. */
export async function isAllowed(
  peer: Peer,
  act: NonNullable<Question['act']>,
  title: string,
  text: string,
): Promise<boolean> {
  const question = withAct({ kind: 'permission', title, choices: CHOICES }, act)
  const answer = await peer.ask({ ...question, text: [text, question.text].join(' ').trim() })
  return answer?.choice === 'allow'
}
