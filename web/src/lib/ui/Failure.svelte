<!-- @component Why an action failed, if it did. -->
<script lang="ts">
  import Notice from './Notice.svelte'

  const { of, advice = '' }: { of: { error: string }; advice?: string } = $props()
</script>

{#if of.error}
  <Notice level="error" role="alert" text="{of.error} {advice}" />
{/if}
