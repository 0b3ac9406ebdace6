import { ECDH } from 'node:crypto'
import { z } from 'zod'

/** Those of Chrome, other builds of Chromium, Firefox and Safari. */
const SERVICES = [
  'https://fcm.googleapis.com',
  'https://jmt17.google.com',
  'https://updates.push.services.mozilla.com',
  'https://web.push.apple.com',
]
/** Edge's has many names, and Apple keeps the right to use more. */
const FAMILIES = /^https:\/\/[a-z\d-]+\.(notify\.windows|push\.apple)\.com$/

/** The browser names the endpoint, and must not be able to make the gateway call anything else. */
export function isKnownService(endpoint: string): boolean {
  const url = URL.parse(endpoint)
  if (url?.protocol !== 'https:' || url.username || url.password) return false
  return SERVICES.includes(url.origin) || FAMILIES.test(url.origin)
}

function isPublicKey(key: string): boolean {
  try {
    return ECDH.convertKey(key, 'prime256v1', 'base64url', 'base64url') === key
  } catch {
    return false
  }
}

/** What a browser's `PushSubscription` gives as JSON. */
export const subscription = z.object({
  endpoint: z
    .string()
    .max(4096)
    .refine(isKnownService, 'it is not at the push service of Google, Mozilla, Apple or Microsoft'),
  keys: z.object({
    p256dh: z.string().length(87).refine(isPublicKey, 'it is not a P-256 public key'),
    auth: z.string().regex(/^[\w-]{22}$/, 'it is not 16 bytes in base64url'),
  }),
})
export type Subscription = z.infer<typeof subscription>

/** What a device wants to hear of, besides cards. */
export const wishes = z.strictObject({ turns: z.boolean(), checks: z.boolean() })
export type Wishes = z.infer<typeof wishes>
