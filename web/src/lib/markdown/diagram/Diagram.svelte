<!-- @component A Mermaid diagram. Its source stands in until it is drawn, and if it cannot be. -->
<script lang="ts" module>
  import { MediaQuery } from 'svelte/reactivity'
  import { Library, type Outcome } from '../library.ts'
  import type { Drawing, Request } from './worker.ts'

  const mermaid = new Library<Request, Drawing>(
    () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
  )
  const dark = new MediaQuery('prefers-color-scheme: dark')
</script>

<script lang="ts">
  import Listing from '../code/Listing.svelte'
  import { whenNear } from '../../near.ts'

  const FRAME_MS = 10_000

  const props: { source: string } = $props()
  const source = $derived(props.source)
  let near = $state(false)
  let outcome = $state.raw<Outcome<Drawing>>()
  let visible = $state(false)
  let asSource = $state(false)
  const drawing = $derived(outcome?.result)

  $effect(() => {
    if (!near) return
    let wanted = true
    void mermaid
      .ask({ source, dark: dark.current }, () => wanted)
      .then((answer) => wanted && (outcome = answer))
    return () => (wanted = false)
  })

  /** A frame that failed to load says so in no way but by staying silent. */
  function handOver(frame: HTMLIFrameElement, svg: string): void {
    const fail = (): void => {
      if (frame.isConnected) outcome = { problem: 'its picture could not be loaded.' }
    }
    const timer = setTimeout(fail, FRAME_MS)
    const { port1, port2 } = new MessageChannel()
    port1.onmessage = ({ data }: MessageEvent<boolean>) => {
      clearTimeout(timer)
      port1.close()
      if (data) visible = true
      else fail()
    }
    frame.contentWindow?.postMessage(svg, '*', [port2])
  }
</script>

<div class="diagram" {@attach (element) => whenNear(element, () => (near = true))}>
  <Listing
    label="Diagram"
    text={source}
    replaced={drawing && visible && !asSource}
    problem={outcome?.problem && `This is not drawn: ${outcome.problem}`}
  >
    {#snippet actions()}
      {#if drawing && visible}
        <button aria-pressed={asSource} onclick={() => (asSource = !asSource)}>Source</button>
      {/if}
    {/snippet}
    {#if drawing}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <div
        class="drawing"
        role="group"
        aria-label="Diagram"
        tabindex="0"
        hidden={!visible || asSource}
      >
        {#key drawing}
          <iframe
            title="Diagram"
            src="/diagram.html"
            sandbox="allow-scripts"
            inert
            style:--width="{drawing.width}px"
            style:aspect-ratio="{drawing.width} / {drawing.height}"
            onload={({ currentTarget }) =>
              handOver(currentTarget as HTMLIFrameElement, drawing.svg)}
          ></iframe>
        {/key}
      </div>
    {/if}
  </Listing>
</div>
