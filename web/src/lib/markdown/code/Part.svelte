<!-- @component Some lines of a block of code: plain at once, and coloured when near the screen. -->
<script lang="ts" module>
  import { Library } from '../library.ts'
  import type { Request, Run } from './worker.ts'

  const shiki = new Library<Request, Run[]>(
    () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
  )
</script>

<script lang="ts">
  import { nextBeat } from '../beat.ts'
  import { watchNear } from '../../near.ts'
  import type { Grammar } from './languages.ts'

  interface Props {
    text: string
    before: () => string[]
    grammar: Grammar | undefined
    /** Lets the browser skip it while it is off the screen. */
    lazy: boolean
    onproblem: (problem: string) => void
  }

  const { text, before, grammar, lazy, onproblem }: Props = $props()
  let near = $state(false)
  let busy = $state(false)
  let coloured = $state('')
  let element: HTMLElement
  /** The runs on the page, which hold the start of the text. One plain node holds the rest. */
  let drawn: Run[] = []
  const rest = new Text()

  function draw(runs: Run[]): void {
    let kept = 0
    while (kept < drawn.length && drawn[kept]?.join() === runs[kept]?.join()) kept++
    for (let extra = drawn.length - kept; extra > 0; extra--) rest.previousSibling?.remove()
    rest.before(
      ...runs.slice(kept).map(([textContent, className]) => {
        if (!className) return textContent
        return Object.assign(document.createElement('span'), { textContent, className })
      }),
    )
    drawn = runs
    rest.data = text.slice(textOf(runs).length)
  }

  const textOf = (runs: Run[]): string => runs.map(([part]) => part).join('')

  $effect(() => {
    // eslint-disable-next-line svelte/no-dom-manipulating -- Svelte draws nothing inside it.
    if (!rest.parentNode) element.append(rest)
    if (text.startsWith(textOf(drawn))) return draw(drawn)
    coloured = ''
    draw([])
  })

  $effect(() => {
    if (grammar && coloured !== text) return watchNear(element, (isNear) => (near = isNear))
  })

  $effect(() => {
    if (busy || !near || !grammar || coloured === text || !rest.isConnected) return
    busy = true
    void colour(grammar).finally(() => (busy = false))
  })

  async function colour(grammar: Grammar): Promise<void> {
    // Code that streams past before anyone could read it is coloured if they scroll back.
    const isWanted = (): boolean => near && rest.isConnected
    await nextBeat()
    // Whether that beat has pushed it off the screen is known only after its frame.
    if (!drawn.length) await nextBeat()
    if (!isWanted()) return
    const request = { grammar, before: before(), text }
    const outcome = await shiki.ask(request, isWanted)
    await nextBeat()
    if (outcome?.problem) onproblem(outcome.problem)
    else if (outcome?.result && isWanted() && text.startsWith(request.text)) {
      draw(outcome.result)
      coloured = request.text
    }
  }
</script>

<code
  bind:this={element}
  class={{ lazy }}
  style:contain-intrinsic-block-size={lazy
    ? `${text.replace(/\n$/, '').split('\n').length}lh`
    : null}
></code>
