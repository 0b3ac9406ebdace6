import { withAct, type Act, type Asking } from '../../gateway/api.ts'

/** A request as one to do `act`, if that is known better than its arguments tell. */
export function askingTo(act: Act | undefined, asking: Asking | undefined): Asking | undefined {
  return act && asking?.question ? { ...asking, question: withAct(asking.question, act) } : asking
}
