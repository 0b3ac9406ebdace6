import { z } from 'zod'
import { forgePlugin, oauthSettings, siteUrl } from '../../gateway/api.ts'

const defaultUrl = 'https://api.github.com'

export default forgePlugin({
  name: 'github',
  label: 'GitHub',
  settings: z.object({ ...oauthSettings, apiUrl: siteUrl.default(defaultUrl) }),
  variables: { token: 'GH_TOKEN' },
  limits: { titleChars: 256, textChars: 65_536, writeEveryMs: 1000 },
  rights: 'Write for contents, issues and pull requests; read for actions and commit statuses',
  urlKey: 'apiUrl',
  defaultUrl,
  // A company's own server has its API under a path, and the others on a host of its own.
  locate: (api) => ({
    api,
    site: api.endsWith('/api/v3') ? api.replace(/\/api\/v3$/, '') : api.replace('//api.', '//'),
  }),
  gitUser: 'x-access-token',
  oauth: { code: '/login/device/code', token: '/login/oauth/access_token', scope: 'repo' },
  load: async () => (await import('./driver.ts')).driver,
})
