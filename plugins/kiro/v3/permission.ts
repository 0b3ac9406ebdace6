import {
  asNumber,
  asObject,
  asText,
  shownPath,
  withAct,
  type Asking,
  type Params,
  type Peer,
  type Question,
} from '../../../gateway/api.ts'
import { actOf } from './acts.ts'
import type { Calls } from './calls.ts'
import { metaOf, withMeta } from './meta.ts'
import { isPreviewable, previewEdit } from './preview.ts'

/** Completes plain ACP's card with the exact command or change, and passes on a Deny's reason. */
export async function askPermission(
  plain: Asking | undefined,
  params: Params,
  calls: Calls,
  peer: Peer,
): Promise<Asking | undefined> {
  if (!plain?.question || plain.toolId === undefined) return plain
  const { toolId: id } = plain
  const meta = metaOf(params)
  const question = withConsent(plain.question, meta, peer.workspace.folder)

  const input = calls.inputOf(id)
  if (isPreviewable(meta.toolId) && 'path' in input) {
    const diff = await previewEdit(peer.workspace, meta.toolId, input)
    question.diffs = diff && [diff]
    question.paths = diff ? undefined : [shownPath(String(input.path), peer.workspace.folder)]
    question.input = diff ? undefined : JSON.stringify(input, null, 2)
    if (diff) peer.emit({ type: 'tool', tool: { id, diffs: [diff], input: '' } })
  }

  const { kind = 'other', paths = [], diffs = [] } = peer.tool(id) ?? {}
  const named = [...paths, ...diffs.map(({ path }) => path), ...(plain.question.paths ?? [])]
  const act = actOf(meta, { kind, input, paths: named }, peer.workspace.folder)
  const shown = withAct(question, act)
  const isRepeat = (asNumber(meta.consentRound) ?? 1) > 1
  if (isRepeat) shown.text = `Kiro asks again about this call. ${shown.text ?? ''}`.trim()

  return {
    toolId: id,
    question: shown,
    carriesReason: true,
    async reply(answer) {
      const result = await plain.reply(answer)
      return answer?.text ? withMeta(result, { rejectionReason: answer.text }) : result
    },
  }
}

/** The request names what it is about even when no update has announced the call. */
function withConsent(given: Question, meta: Params, folder: string): Question {
  const consent = asObject(meta.consent)
  const [capability, resource] = [asText(consent.capability), asText(consent.resource)]
  const question = { ...given }

  if (meta.workflowPlan) return { ...question, input: JSON.stringify(meta.workflowPlan, null, 2) }
  if (capability === 'shell') {
    // Should the two differ, the request is the later word.
    const command = asText(meta.command) ?? given.command ?? resource
    return command === undefined ? question : { ...question, title: 'Run a command', command }
  }
  if (!resource || given.command || given.diffs || given.paths) return question
  if (capability?.startsWith('fs_')) return { ...question, paths: [shownPath(resource, folder)] }
  return { ...question, input: given.input ?? JSON.stringify({ capability, resource }, null, 2) }
}
