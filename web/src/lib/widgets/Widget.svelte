<!--
@component An agent's page. All that it can do here is ask for a height and offer a message.
It waits for a person to start it, since not every browser can keep it off the network.
-->
<script lang="ts">
  import type { Widget } from '../gateway.ts'
  import Notice from '../ui/Notice.svelte'
  import { watchFocus } from './focus.ts'
  import Offer from './Offer.svelte'

  const [LEAST_PX, FIRST_PX, MOST_PX] = [40, 160, 1200]

  const { widget }: { widget: Widget } = $props()
  let running = $state(false)
  let failed = $state(false)
  let asked = $state(FIRST_PX)
  let height = $state(FIRST_PX)
  let offered = $state<string>()
  let tookKeyboard = $state(false)
  let port: MessagePort | undefined
  let timer: ReturnType<typeof setTimeout>
  /** The field that last lost the focus to the widget. */
  let field: HTMLElement | undefined

  // Or the widget could move the Send button to where a finger is about to land.
  $effect(() => {
    if (offered === undefined) height = asked
  })

  $effect(() => hangUp)

  function hangUp(): void {
    clearTimeout(timer)
    port?.close()
  }

  function toggle(): void {
    hangUp()
    running = !running
    failed = tookKeyboard = false
  }

  function handOver({ contentWindow }: HTMLIFrameElement): void {
    const { port1, port2 } = new MessageChannel()
    hangUp()
    timer = setTimeout(() => (failed = true), 10_000)
    port = port1
    port.onmessage = ({ data }: MessageEvent<{ said?: unknown; touched?: boolean }>) => {
      clearTimeout(timer)
      failed = false
      hear(Object(data.said) as Record<string, unknown>)
      if (data.touched === false) takeKeyboardBack()
    }
    contentWindow?.postMessage({ title: widget.title, html: widget.html }, '*', [port2])
  }

  function askIfTouched(from: HTMLElement): void {
    field = from
    port?.postMessage('touched?')
  }

  /** It has taken the keyboard unasked, and would get what was meant for the chat or a terminal. */
  function takeKeyboardBack(): void {
    toggle()
    tookKeyboard = true
    field?.focus()
  }

  function hear({ height: wanted, offer }: Record<string, unknown>): void {
    if (typeof offer === 'string') offered = offer
    if (typeof wanted === 'number' && wanted >= 0)
      asked = Math.min(Math.max(Math.ceil(wanted), LEAST_PX), MOST_PX)
  }
</script>

<div class="widget" role="group" aria-label="Widget: {widget.title}">
  <div class="head">
    <div>
      <p class="one-line">{widget.title}</p>
      <p class="note">A widget by the agent. Type no secret into it.</p>
    </div>
    <button class={['button', { primary: !running }]} onclick={toggle}>
      {running ? 'Close' : 'Start'}
    </button>
  </div>
  {#if failed}
    <Notice level="error" text="It could not be loaded. Close it, and start it again." />
  {:else if tookKeyboard}
    <Notice
      level="warning"
      role="status"
      text="This widget was stopped, because it took the keyboard."
    />
  {/if}
  {#if running}
    <iframe
      title={widget.title}
      src="/api/widget-frame"
      sandbox="allow-scripts allow-forms"
      style:height="{height}px"
      {@attach (frame) => watchFocus(frame, askIfTouched)}
      onload={({ currentTarget }) => handOver(currentTarget as HTMLIFrameElement)}
    ></iframe>
  {/if}
  {#if offered !== undefined}<Offer {offered} close={() => (offered = undefined)} />{/if}
</div>

<style>
  .widget {
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  .head {
    display: grid;
    grid-template-columns: minmax(0, 1fr) max-content;
    align-items: center;
    gap: 0.75rem;
    padding: 0.5rem 0.5rem 0.5rem 0.75rem;
    background: var(--sunken);
  }

  iframe {
    display: block;
    box-sizing: content-box;
    width: 100%;
    border: 0;
    border-top: 1px solid var(--line);
  }
</style>
