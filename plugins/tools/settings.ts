import { z } from 'zod'

export const schema = z.object({
  mise: z.string().optional(),
  downloadUrl: z
    .url({ protocol: /^https?$/ })
    .default('https://github.com/jdx/mise/releases/download'),
  env: z.record(z.string().regex(/^[A-Za-z_]\w*$/), z.string()).default({}),
})

export type Settings = z.infer<typeof schema>
