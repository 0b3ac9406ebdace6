<!-- @component Markdown. Its libraries are a third of the app, so they load on first use. -->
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
  const { text }: { text: string } = $props()
  load()
</script>

{#if Rendered}
  <Rendered {text} />
{:else if failed}
  <p class="verbatim">{text}</p>
{/if}
