<!-- @component An agent's text. It is shown as written until the Markdown library has loaded. -->
<script lang="ts">
  import { reader } from './reader.svelte.ts'

  /** A screenful or two. Laying out more would only delay what replaces it. */
  const MEANWHILE = 20_000
  const { text }: { text: string } = $props()
  void reader.load()
</script>

{#if reader.module}
  <reader.module.default {text} />
{:else if reader.failed}
  <p class="verbatim">{text}</p>
  <p class="note">Formatting could not be loaded. Reload the page to try again.</p>
{:else}
  <p class="verbatim">{text.slice(-MEANWHILE)}</p>
{/if}
