import temml from 'temml'
import { serve } from '../library.ts'

export interface Request {
  tex: string
  display: boolean
}

/** The page lays the result out, so what macros may make of a short source is limited too. */
const LONGEST_MARKUP = 100_000
const DEEPEST = 50

function depthOf(markup: string): number {
  let [depth, deepest] = [0, 0]
  for (const [tag] of markup.matchAll(/<\/?|\/>/g))
    deepest = Math.max(deepest, tag === '<' ? ++depth : depth--)
  return deepest
}

serve<Request, string>(({ tex, display }) => {
  try {
    // Temml's own arrow is a data: image, which the content policy refuses.
    const macros = { '\\cancelto': '\\cancel{#2}^{#1}' }
    const options = { macros, displayMode: display, throwOnError: true, trust: false }
    const result = temml.renderToString(tex, { ...options, maxSize: [20, 200] })
    if (result.length > LONGEST_MARKUP) return { problem: 'it is too large.' }
    return depthOf(result) > DEEPEST ? { problem: 'it is nested too deeply.' } : { result }
  } catch (error) {
    const [message = ''] = (error as Error).message.trim().split(/ at (?:position|end)|\n/)
    return { problem: `${message.slice(0, 200)}.` }
  }
})
