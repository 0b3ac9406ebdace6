import { z } from 'zod'
import { definePlugin } from '../../gateway/api.ts'

export default definePlugin({ name: 'agents', settings: z.object({}), setup() {} })
