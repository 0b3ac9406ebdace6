import { Library } from '../library.ts'
import { whenNear } from '../../near.ts'
import type { Maths } from './delimiters.ts'
import type { Request } from './worker.ts'

const REMEMBERED = 200

const temml = new Library<Request, string>(
  () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
)
/** A growing paragraph is drawn many times, and its formulas must not flicker. */
const drawn = new Map<string, Node>()

/** An element that shows a formula's source, and the formula once it is near the screen. */
export function formula(maths: Maths): HTMLElement {
  const element = document.createElement('span')
  element.className = maths.display ? 'maths display' : 'maths'
  const known = drawn.get(maths.raw)
  element.append(known?.cloneNode(true) ?? maths.raw.trim())
  whenNear(element, () => (known ? reach(element) : void draw(element, maths)))
  return element
}

async function draw(element: HTMLElement, { raw, tex, display }: Maths): Promise<void> {
  const [outcome, mathml] = await Promise.all([
    temml.ask({ tex, display }, () => element.isConnected),
    import('./mathml.ts').catch(() => undefined),
  ])
  if (!outcome) return
  if (outcome.result === undefined || !mathml) {
    const textContent = ` (Not drawn: ${outcome.problem ?? 'its library could not be loaded.'})`
    element.append(
      Object.assign(document.createElement('span'), { className: 'note', textContent }),
    )
    return
  }
  const math = mathml.sanitise(outcome.result)
  if (drawn.size >= REMEMBERED) drawn.clear()
  drawn.set(raw, math.cloneNode(true))
  element.replaceChildren(math)
  requestAnimationFrame(() => reach(element))
}

/** Lets the keyboard scroll a formula that is too wide. */
function reach(element: HTMLElement): void {
  if (element.scrollWidth > element.clientWidth + 1) element.tabIndex = 0
}
