<script lang="ts">
  import { Action } from '../action.svelte.ts'
  import Panel from '../page/Panel.svelte'
  import { toolsApi } from './api.ts'
  import Ask from './Ask.svelte'

  const action = new Action()
  let name = $state('')

  async function add(): Promise<void> {
    await toolsApi.install(`apt:${name}`)
    name = ''
  }
</script>

<Panel
  title="Debian packages"
  about="Each is installed as root, and again whenever the sandbox is created anew."
>
  <Ask label="Its exact name" submit="Add" bind:value={name} {action} act={add} />
</Panel>
