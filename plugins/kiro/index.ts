import { z } from 'zod'
import { definePlugin } from '../../gateway/api.ts'

export default definePlugin({ name: 'kiro', settings: z.object({}), setup() {} })
