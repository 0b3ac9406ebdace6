import { z } from 'zod'
import { Refusal, secret, type Field, type Host } from '../../gateway/api.ts'

export const schema = z.object({
  provider: z.string().toLowerCase().optional(),
  cloudflareToken: secret(z.string().optional()),
  ngrokToken: secret(z.string().optional()),
  ngrokDomain: z.string().optional(),
})
export const variables = { cloudflareToken: 'TUNNEL_TOKEN', ngrokToken: 'NGROK_AUTHTOKEN' }

export type Settings = z.infer<typeof schema>

/** None if the environment gives the token. One that is saved need not be typed again. */
export function tokenFields(
  host: Host,
  settings: Settings,
  name: keyof typeof variables,
  label: string,
): Field[] {
  if (host.isFixed(name)) return []
  const saved = settings[name] !== undefined
  const placeholder = saved ? 'The saved one' : undefined
  return [{ name, label, secret: true, optional: saved, placeholder }]
}

/** Both services show a token inside a command, and people paste all of that. */
export function tokenIn(pasted: string, pattern: RegExp, cure: string): string {
  const [token] = pattern.exec(pasted) ?? []
  if (!token) throw new Refusal('invalid', `That is not a whole token. ${cure}`)
  return token
}

/** The https origin of an address, however it was typed. */
export function originOf(typed: string): string {
  const url = URL.parse(typed.includes('://') ? typed : `https://${typed}`)
  if (url?.protocol === 'https:' && url.hostname.includes('.')) return url.origin
  throw new Refusal('invalid', 'Give an https address, such as postern.example.com.')
}
