import { z } from 'zod'
import { forgePlugin, oauthSettings, siteUrl } from '../../gateway/api.ts'

const defaultUrl = 'https://gitlab.com'

export default forgePlugin({
  name: 'gitlab',
  label: 'GitLab',
  settings: z.object({ ...oauthSettings, url: siteUrl.default(defaultUrl) }),
  // It takes a million, which leaves room for what is escaped. Its notes are limited to 60 a minute.
  limits: { titleChars: 255, textChars: 500_000, writeEveryMs: 1000 },
  rights: 'The scope api, and the role Developer or more',
  urlKey: 'url',
  defaultUrl,
  locate(url) {
    const site = url.replace(/\/api\/v4$/, '')
    return { site, api: `${site}/api/v4` }
  },
  gitUser: 'oauth2',
  oauth: { code: '/oauth/authorize_device', token: '/oauth/token', scope: 'api' },
  load: async () => (await import('./driver.ts')).driver,
})
