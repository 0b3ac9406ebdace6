<script lang="ts">
  import { Action } from '../action.svelte.ts'
  import Field from '../page/Field.svelte'
  import Panel from '../page/Panel.svelte'
  import Exact from '../page/Exact.svelte'
  import Failure from '../ui/Failure.svelte'
  import { kiroApi } from './api.ts'
  import { entryOf, fieldsOf } from './form.ts'
  import Lines from './Lines.svelte'
  import ServerFields from './ServerFields.svelte'

  const EXAMPLE = '{\n  "mcpServers": {\n    "name": { … }\n  }\n}'
  const { read }: { read: () => Promise<void> } = $props()
  const adding = new Action()
  let way = $state<'paste' | 'local' | 'remote'>('paste')
  let name = $state('')
  let pasted = $state('')
  let fields = $state(fieldsOf({}))
  const typed = $derived(JSON.stringify([name, pasted, fields]))

  async function add(): Promise<void> {
    const text = way === 'paste' ? pasted : JSON.stringify(entryOf(fields, way === 'remote', {}))
    const sent = typed
    await kiroApi.add(text, name)
    // The next one may have been begun meanwhile.
    if (typed === sent) [name, pasted, fields] = ['', '', fieldsOf({})]
    await read()
  }

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault()
    void adding.run(add)
  }
</script>

<Panel title="Add an MCP server" about="Every chat with Kiro gets its tools.">
  <form class="stack" {onsubmit}>
    <div class="cluster">
      <Field label="From">
        <select bind:value={way}>
          <option value="paste">A README’s JSON</option>
          <option value="local">A command</option>
          <option value="remote">An address</option>
        </select>
      </Field>
      <Exact label="Name" hint="Optional" placeholder="" bind:value={name} />
    </div>
    {#if way === 'paste'}
      <Lines label="JSON" placeholder={EXAMPLE} rows={5} bind:value={pasted} />
    {:else}
      <ServerFields isRemote={way === 'remote'} bind:fields />
    {/if}
    <Failure of={adding} />
    <div><button class="button primary" disabled={adding.busy}>Add</button></div>
  </form>
</Panel>
