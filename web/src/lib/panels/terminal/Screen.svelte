<!-- @component One terminal. It is made anew for each. -->
<script lang="ts">
  import '@xterm/xterm/css/xterm.css'
  import { untrack } from 'svelte'
  import { MediaQuery } from 'svelte/reactivity'
  import { touch } from '../../keys.ts'
  import Notice from '../../ui/Notice.svelte'
  import KeyBar from './KeyBar.svelte'
  import { Shell } from './shell.svelte.ts'

  const { path, active }: { path: string; active: boolean } = $props()
  const shell = new Shell(untrack(() => path))
  const dark = new MediaQuery('prefers-color-scheme: dark')
  let fingerAt = 0

  $effect(() => {
    void dark.current
    shell.paint()
  })

  $effect(() => {
    if (active && !touch.current) shell.focus()
  })

  /** xterm.js does not scroll under a finger. */
  function ontouchmove({ touches: [finger] }: TouchEvent): void {
    if (finger) fingerAt -= shell.scroll(fingerAt - finger.clientY)
  }
</script>

<div class="whole">
  <div class="room">
    <!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
    <div
      class="screen"
      role="group"
      aria-label="Terminal"
      {@attach (element) => untrack(() => shell.open(element))}
      onfocusin={() => shell.fit()}
      onkeydowncapture={() => shell.fit()}
      ontouchstart={({ touches }) => (fingerAt = touches[0]?.clientY ?? 0)}
      {ontouchmove}
    ></div>
    {#if shell.stream.problem}
      <div class="problem">
        <Notice level="warning" role="status" text="{shell.stream.problem} Reconnecting…" />
      </div>
    {:else if shell.keys.dropped}
      <div class="problem">
        <Notice level="warning" role="status" text="What you typed while offline was not sent." />
      </div>
    {/if}
  </div>
  {#if touch.current}<KeyBar {shell} />{/if}
</div>

<style>
  .whole {
    display: grid;
    grid-template: minmax(0, 1fr) auto / minmax(0, 1fr);
  }

  .room {
    position: relative;
    padding: 0.5rem 0 0.25rem 0.5rem;
    isolation: isolate;
  }

  .screen {
    height: 100%;
    overflow: hidden;
    touch-action: pinch-zoom;
  }

  .screen :global(.xterm-viewport) {
    background: none;
    overflow: hidden;
  }

  /* xterm.js would halve its contrast. */
  .screen :global(.xterm .xterm-rows .xterm-dim:not([class*='xterm-bg-'], [style*='background'])) {
    color: var(--muted) !important;
  }

  /* A row that is drawn anew under a finger would take the rest of the touch with it. */
  .screen :global(.xterm-rows) {
    pointer-events: none;
  }

  .problem {
    position: absolute;
    inset: 0.5rem 0.5rem auto;
    z-index: 20;
  }
</style>
