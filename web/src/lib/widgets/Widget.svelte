<!-- @component An agent's page. All that it can do here is ask for a height and offer a message. -->
<script lang="ts">
  import type { Widget } from '../gateway.ts'
  import { whenNear } from '../markdown/near.ts'
  import Notice from '../ui/Notice.svelte'
  import { watchFocus } from './focus.ts'
  import Offer from './Offer.svelte'

  const [LEAST_PX, FIRST_PX, MOST_PX] = [40, 160, 1200]

  const { widget }: { widget: Widget } = $props()
  let near = $state(false)
  let failed = $state(false)
  let asked = $state(FIRST_PX)
  let height = $state(FIRST_PX)
  let offered = $state<string>()
  let stopped = $state(false)
  let port: MessagePort | undefined
  /** The field that last lost the focus to the widget. */
  let field: HTMLElement | undefined

  // Or the widget could move the Send button to where a finger is about to land.
  $effect(() => {
    if (offered === undefined) height = asked
  })

  $effect(() => () => port?.close())

  function handOver({ contentWindow }: HTMLIFrameElement): void {
    const { port1, port2 } = new MessageChannel()
    const timer = setTimeout(() => (failed = true), 10_000)
    port?.close()
    port = port1
    port.onmessage = ({ data }: MessageEvent<{ said?: unknown; touched?: boolean }>) => {
      clearTimeout(timer)
      failed = false
      hear(Object(data.said) as Record<string, unknown>)
      if (data.touched === false) stop()
    }
    contentWindow?.postMessage({ title: widget.title, html: widget.html }, '*', [port2])
  }

  function askIfTouched(from: HTMLElement): void {
    field = from
    port?.postMessage('touched?')
  }

  /** It has taken the keyboard unasked, and would get what was meant for the chat or a terminal. */
  function stop(): void {
    stopped = true
    port?.close()
    field?.focus()
  }

  function hear({ height: wanted, offer }: Record<string, unknown>): void {
    if (typeof offer === 'string') offered = offer
    if (typeof wanted === 'number' && wanted >= 0)
      asked = Math.min(Math.max(Math.ceil(wanted), LEAST_PX), MOST_PX)
  }
</script>

<div
  class="widget"
  role="group"
  aria-label="Widget: {widget.title}"
  {@attach (element) => whenNear(element, () => (near = true))}
>
  <p class="note one-line">Widget by the agent · {widget.title}</p>
  {#if failed}<Notice
      level="error"
      text="It could not be loaded. Reload the page to try again."
    />{/if}
  <div style:height="{height}px">
    {#if stopped}
      <Notice
        level="warning"
        role="status"
        text="This widget was stopped, because it took the keyboard."
      />
    {:else if near}
      <iframe
        title={widget.title}
        src="/api/widget-frame"
        sandbox="allow-scripts allow-forms"
        {@attach (frame) => watchFocus(frame, askIfTouched)}
        onload={({ currentTarget }) => handOver(currentTarget as HTMLIFrameElement)}
      ></iframe>
    {/if}
  </div>
  {#if offered !== undefined}<Offer {offered} close={() => (offered = undefined)} />{/if}
</div>

<style>
  .widget {
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  p {
    padding: 0.35rem 0.75rem;
    border-bottom: 1px solid var(--line);
    background: var(--sunken);
  }

  iframe {
    display: block;
    width: 100%;
    height: 100%;
    border: 0;
  }
</style>
