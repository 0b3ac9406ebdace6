// A server's auto-approval is one of the user's own rules, which is found again by its id.
import type { Author, PolicyDesk } from '../../../gateway/api.ts'

export function isApproved(rules: string, server: string): boolean {
  return ruleOf(server).test(rules)
}

export async function setApproved(
  policy: PolicyDesk,
  server: string,
  approved: boolean,
  by: Author,
): Promise<void> {
  const { text } = await policy.read()
  if (isApproved(text, server) === approved) return
  const rule = `${idOf(server)}
permit (principal, action == Action::"mcp", resource)
when { context.server == ${JSON.stringify(server)} };`
  const changed = approved ? `${text.trimEnd()}\n\n${rule}` : text.replace(ruleOf(server), '')
  await policy.save(changed.trim() && `${changed.trim()}\n`, text, by)
}

function idOf(server: string): string {
  return `@id(${JSON.stringify(`server-${server}`)})`
}

/** Up to its semicolon, past whatever strings, comments and conditions the user has added. */
function ruleOf(server: string): RegExp {
  const rest = /(?:"(?:\\.|[^"\\])*"|\/\/.*$|\/(?!\/)|[^";/])*;\s*/.source
  return new RegExp(`^[ \\t]*${RegExp.escape(idOf(server))}${rest}`, 'm')
}
