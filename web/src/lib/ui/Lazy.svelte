<!-- @component A component whose code is fetched only when it is wanted. -->
<script lang="ts" generics="Props extends object">
  import { untrack, type Component } from 'svelte'
  import Notice from './Notice.svelte'

  const { load, props }: { load: () => Promise<{ default: Component<Props> }>; props: Props } =
    $props()
  const loading = untrack(() => load())
</script>

{#await loading then { default: Loaded }}
  <Loaded {...props} />
{:catch}
  <Notice
    level="error"
    role="alert"
    text="That could not be loaded. Reload the page to try again."
  />
{/await}
