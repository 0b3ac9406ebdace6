// What a plugin needs to use a forge, or to be one.
export * from './contract.ts'
export type * from './driver.ts'
export * from './markup.ts'
export { forgePlugin, oauthSettings, siteUrl, tokenSettings } from './plugin.ts'
export type * from './repos-shapes.ts'
export type { Edit, Happening } from './translate.ts'
export type { Rest as ForgeRest, Send } from './rest.ts'

/** What drivers have in common. A forge's own plugin loads it along with its driver. */
export const loadForgeKit = (): Promise<typeof import('./kit.ts')> => import('./kit.ts')
