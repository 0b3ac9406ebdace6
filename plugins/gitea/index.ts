import { z } from 'zod'
import { forgePlugin, siteUrl, tokenSettings } from '../../gateway/api.ts'

/** Also Forgejo, and so Codeberg. No address is the default, since a token must go to its own. */
export default forgePlugin({
  name: 'gitea',
  label: 'Gitea',
  settings: z.object({ ...tokenSettings, url: siteUrl.optional() }),
  limits: { titleChars: 255, textChars: 65_535, writeEveryMs: 0 },
  rights: 'Write for repository and issue; read for user and organization',
  urlKey: 'url',
  locate(url) {
    const site = url.replace(/\/api\/v1$/, '')
    return { site, api: `${site}/api/v1` }
  },
  gitUser: 'oauth2',
  load: async () => (await import('./driver.ts')).driver,
})
