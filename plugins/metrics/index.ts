import { z } from 'zod'
import { bearerOf, definePlugin, digest, route, secret } from '../../gateway/api.ts'

export default definePlugin({
  name: 'metrics',
  settings: z.object({ token: secret(z.string()).optional() }),
  setup(host, { token }) {
    host.add(
      'route',
      route({
        name: 'GET /metrics',
        summary: 'Figures for Prometheus. It takes a sign-in, or `metrics.token` as the bearer',
        returns: 'text/plain',
        async serve(request, reply) {
          const isScraper = token && digest(bearerOf(request) ?? '') === digest(token)
          if (!isScraper) host.devices.require(request)
          const { CONTENT_TYPE, scrape } = await import('./scrape.ts')
          reply.type(CONTENT_TYPE)
          return scrape(host)
        },
      }),
    )
  },
})
