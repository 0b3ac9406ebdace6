import { createHmac, timingSafeEqual } from 'node:crypto'
import { bearerOf, digest, Refusal, type Host, type Request } from '../../gateway/api.ts'

/** As much as GitHub sends at most. */
const BODY_BYTES = 25 * 1024 * 1024

/** Refuses a call that does not prove the secret. Its body is only checked, and reaches no agent. */
export async function requireSecret(
  { headers, raw }: Request,
  hash: string | undefined,
): Promise<void> {
  const token = bearerOf({ headers }) ?? headers['x-gitlab-token']
  const signature = headers['x-hub-signature-256']
  if (hash && typeof token === 'string' && isSame(digest(token), hash)) return
  if (hash && typeof signature === 'string' && isSame(signature, await sign(raw, hash))) return
  throw new Refusal('unauthenticated', 'That is not the secret of a schedule’s webhook.')
}

/** HMAC hashes a key of over 64 bytes before it uses it, so the stored hash stands in for the secret. */
async function sign(body: AsyncIterable<Buffer>, hash: string): Promise<string> {
  const hmac = createHmac('sha256', Buffer.from(hash, 'hex'))
  let bytes = 0
  for await (const chunk of body) {
    bytes += chunk.length
    if (bytes > BODY_BYTES)
      throw new Refusal('too_large', 'A webhook’s body can be 25 MiB at most.')
    hmac.update(chunk)
  }
  return `sha256=${hmac.digest('hex')}`
}

function isSame(one: string, other: string): boolean {
  return timingSafeEqual(Buffer.from(digest(one)), Buffer.from(digest(other)))
}

export function webhookUrl({ address }: Host, id: string): string {
  return `${address.outside() ?? address.local()}/api/schedules/${id}/trigger`
}
