<script lang="ts">
  import type { Capability } from '../gateway.ts'
  import Field from '../page/Field.svelte'
  import { CAPABILITIES } from './capabilities.ts'

  let { value = $bindable() }: { value: Capability } = $props()
</script>

<Field label="Kind of call">
  <select bind:value>
    {#each Object.entries(CAPABILITIES) as [capability, { label }] (capability)}
      <option value={capability}>{label}</option>
    {/each}
  </select>
</Field>
