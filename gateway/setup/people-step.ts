import { MEMBER_INVITE_HOURS, ROLE_WORDS, type Invites } from '../access/invites.ts'
import type { People, Person } from '../access/people.ts'
import { count } from '../text.ts'
import type { Action, Step } from './contract.ts'

/** Invites and removes people, and grants the right to approve. */
export function peopleStep(people: People, invites: Invites): Step {
  let invite: { code: string; approves: boolean } | undefined

  function actionsOf({ id, name, role }: Person): Action[] {
    const remove = {
      id: `remove ${id}`,
      label: 'Remove',
      confirm: `Shut ${name} out? Their chats are kept.`,
    }
    return [
      ...(role === 'member' ? [{ id: `grant ${id}`, label: 'Allow to approve' }] : []),
      ...(role === 'approver' ? [{ id: `revoke ${id}`, label: 'Take approving away' }] : []),
      ...(people.fixedIn(id) ? [] : [remove]),
    ]
  }

  return {
    name: 'people',
    title: 'People',
    group: 'upkeep',
    optional: true,
    view() {
      const all = people.all()
      const owners = all.filter(({ role }) => role === 'owner').length
      if (invite && !invites.isOpen(invite.code)) invite = undefined
      const role = ROLE_WORDS[invite?.approves ? 'approver' : 'member']
      const how = `Whoever sends this to the bot in private, within ${MEMBER_INVITE_HOURS} hours, becomes ${role}. It works once.`
      return {
        state: 'done',
        summary: `${count(owners, 'owner')} and ${count(all.length - owners, 'member')} on chat apps.`,
        details: [
          invite ? how : 'Members prompt, stop and answer questions, in the places where they are.',
        ],
        code: invite && `/pair ${invite.code}`,
        rows: all.map((person) => ({
          title: person.name === person.id ? person.id : `${person.name} (${person.id})`,
          text: ROLE_WORDS[person.role].replace(/^an? /, ''),
          actions: actionsOf(person),
        })),
        actions: [
          { id: 'invite', label: 'Invite a member' },
          { id: 'invite-approver', label: 'Invite one who may approve' },
        ],
      }
    },
    act(action, _, by) {
      const [verb, id] = action.split(' ')
      const person = people.all().find((each) => each.id === id)
      if (!person) {
        const approves = verb === 'invite-approver'
        invite = { approves, code: invites.forMember(approves) }
      } else if (verb === 'remove') people.remove(person.id, by)
      else people.setApprover(person, verb === 'grant', by)
    },
  }
}
