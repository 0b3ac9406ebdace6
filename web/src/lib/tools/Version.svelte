<script lang="ts">
  import { onMount } from 'svelte'
  import { Loaded } from '../loaded.svelte.ts'
  import Field from '../page/Field.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import { toolsApi, type Tool } from './api.ts'

  const { tool, close }: { tool: Tool; close: () => void } = $props()
  const list = $props.id()
  const known = new Loaded<{ versions: string[] }>()
  let wanted = $state('')

  onMount(() => {
    wanted = tool.version ?? ''
    // They are only suggestions, so one can do without them.
    void known.load(() => toolsApi.versions(tool.name))
  })
</script>

<Confirm
  title="The version of {tool.name}"
  submit="Use it"
  act={() => toolsApi.install(`${tool.name}@${wanted.trim()}`)}
  {close}
>
  <p>A whole version pins it. With the start of one, or <code>latest</code>, it can be updated.</p>
  <Field label="Version">
    <input bind:value={wanted} {list} autocapitalize="off" autocomplete="off" required />
  </Field>
  <datalist id={list}>
    {#each new Set(['latest', ...(known.value?.versions ?? [])]) as version (version)}
      <option value={version}></option>
    {/each}
  </datalist>
</Confirm>
