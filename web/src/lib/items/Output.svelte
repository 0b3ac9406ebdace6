<!-- @component What a call printed, kept at its end as a terminal is. -->
<script lang="ts">
  import { Scroll } from '../chat/scroll.svelte.ts'

  // A terminal's colour and cursor codes.
  const ESCAPES = /\u001b\[[\d;?]*[a-z]/gi
  const { text }: { text: string } = $props()
  const scroll = new Scroll()
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<pre tabindex="0" {@attach scroll.attach}><samp>{text.replace(ESCAPES, '')}</samp></pre>

<style>
  pre {
    max-height: 18rem;
    overflow-y: auto;
    color: var(--muted);
  }

  samp {
    display: block;
    font: inherit;
  }
</style>
