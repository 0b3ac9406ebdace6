<script lang="ts">
  import Exact from '../page/Exact.svelte'
  import type { Fields } from './form.ts'
  import Lines from './Lines.svelte'

  let { isRemote, fields = $bindable() }: { isRemote: boolean; fields: Fields } = $props()
</script>

{#if isRemote}
  <Exact label="Address" placeholder="https://example.com/mcp" bind:value={fields.url} />
  <Lines
    label="Headers"
    hint="One on each line"
    placeholder="Authorization: Bearer …"
    bind:value={fields.headers}
  />
  <div class="cluster">
    <Exact label="OAuth client id" placeholder="Automatic" bind:value={fields.clientId} />
    <Exact label="Client secret" placeholder="None" bind:value={fields.clientSecret} />
  </div>
{:else}
  <Exact label="Command" placeholder="npx" bind:value={fields.command} />
  <Lines label="Arguments" hint="One on each line" placeholder="" bind:value={fields.args} />
  <Lines
    label="Variables"
    hint="One on each line"
    placeholder="API_KEY=…"
    bind:value={fields.env}
  />
{/if}
