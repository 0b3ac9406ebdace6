import { z } from 'zod'
import type { Plugin } from '../plugin/contract.ts'
import { secret } from '../settings/secrets.ts'
import { Connection } from './connection.ts'
import type { ForgeKind, ForgeSettings } from './driver.ts'

export const siteUrl = z.url({ protocol: /^https?$/ })

export const tokenSettings = { token: secret(z.string().optional()), tokenUrl: siteUrl.optional() }

/** A sign-in writes the last two, where its token expires. */
export const oauthSettings = {
  ...tokenSettings,
  clientId: z.string().optional(),
  refreshToken: secret(z.string().optional()),
  expiresAt: z.int().optional(),
}

/** The plugin of a forge that has a REST API. */
export function forgePlugin(kind: ForgeKind & Pick<Plugin, 'settings' | 'variables'>): Plugin {
  let connection: Connection | undefined
  return {
    name: kind.name,
    settings: kind.settings,
    variables: kind.variables,
    setup(host, settings: ForgeSettings) {
      // Saving a renewed token restarts the plugin, which must not end the work under way.
      if (!connection?.carryOn(host, settings)) connection = new Connection(kind, host, settings)
      host.add('forge', connection)
    },
  }
}
