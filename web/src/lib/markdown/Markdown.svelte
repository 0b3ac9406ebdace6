<!-- @component An agent's text. It is shown as written until the Markdown library has loaded. -->
<script lang="ts" module>
  import type Component from './Rendered.svelte'

  let Rendered = $state<typeof Component>()
  let failed = $state(false)
  let loading: Promise<unknown> | undefined

  function load(): void {
    loading ??= import('./Rendered.svelte').then(
      (module) => (Rendered = module.default),
      () => (failed = true),
    )
  }
</script>

<script lang="ts">
  /** A screenful or two. Laying out more would only delay what replaces it. */
  const MEANWHILE = 20_000
  const { text }: { text: string } = $props()
  load()
</script>

{#if Rendered}
  <Rendered {text} />
{:else if failed}
  <p class="verbatim">{text}</p>
  <p class="note">Formatting could not be loaded. Reload the page to try again.</p>
{:else}
  <p class="verbatim">{text.slice(-MEANWHILE)}</p>
{/if}
