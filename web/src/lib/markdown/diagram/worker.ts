import mermaid, { MermaidError } from 'mermaid'
import { serve } from '../library.ts'

export interface Request {
  source: string
  dark: boolean
}

export interface Drawing {
  svg: string
  width: number
  height: number
}

const LIMITS = { maxSourceLength: 20_000, maxNodes: 500, maxEdges: 500, maxOutputLength: 1_000_000 }

serve<Request, Drawing>(async ({ source, dark }) => {
  mermaid.initialize({ securityLevel: 'strict', theme: dark ? 'dark' : 'neutral', limits: LIMITS })
  try {
    const { svg, width, height } = await mermaid.render('diagram', source)
    return { result: { svg, width, height } }
  } catch (error) {
    if (!(error instanceof MermaidError) || /import/i.test(String(error.cause))) throw error
    if (error.code === 'UNSUPPORTED_DIAGRAM')
      return { problem: 'its first line names no kind of diagram that Mermaid knows.' }
    return { problem: error.message.split('\n')[0]?.slice(0, 300) ?? error.code }
  }
})
