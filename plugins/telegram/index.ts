import { z } from 'zod'
import { definePlugin } from '../../gateway/api.ts'

export default definePlugin({ name: 'telegram', settings: z.object({}), setup() {} })
