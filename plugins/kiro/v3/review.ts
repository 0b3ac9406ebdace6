import {
  asObjects,
  asText,
  shownPath,
  type Asking,
  type FileDiff,
  type Params,
} from '../../../gateway/api.ts'
import { metaOf, withMeta } from './meta.ts'

export function isReview(params: Params): boolean {
  return metaOf(params).type === 'turn_approval'
}

/**
 * With autopilot off, Kiro asks at the end of a turn whether to keep what it has written. It takes
 * an error for a yes, so nothing here may throw, however malformed the request is.
 */
export function askReview(params: Params, changes: FileDiff[], folder: string): Asking {
  const files = asObjects(metaOf(params).files)
  const paths = [...new Set(files.map(({ path }) => shownPath(asText(path) ?? '', folder)))]
  const diffs = changes.filter(({ path }) => paths.includes(path))
  const others = paths.filter((path) => !diffs.some((diff) => diff.path === path))
  return {
    question: {
      kind: 'review',
      title: 'Keep the changes of this turn?',
      text: 'They are already written. Deny puts the files back, and so does /stop.',
      diffs: diffs.length ? diffs : undefined,
      paths: others.length ? others : undefined,
      choices: [
        { id: 'allow', label: 'Allow', effect: 'allow' },
        { id: 'deny', label: 'Deny', effect: 'deny' },
      ],
    },
    reply(answer) {
      const keep = answer?.choice === 'allow'
      const [kind, usualId] = keep ? ['allow_once', 'accept'] : ['reject_once', 'reject']
      const option = asObjects(params.options).find((each) => each.kind === kind)
      const outcome = { outcome: 'selected', optionId: option?.optionId ?? usualId }
      // A file that is left out counts as refused.
      const decisions = files.map(({ toolCallId }) => [asText(toolCallId) ?? '', keep] as const)
      return withMeta({ outcome }, { fileDecisions: Object.fromEntries(decisions) })
    },
  }
}
