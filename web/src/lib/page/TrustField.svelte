<!-- @component A choice of trust, or of none. -->
<script lang="ts">
  import { capitalised } from '../format.ts'
  import type { Trust } from '../gateway.ts'
  import { TRUST } from '../trust.ts'
  import Field from './Field.svelte'

  let { blank = 'The default', value = $bindable() }: { blank?: string; value: Trust | undefined } =
    $props()
</script>

<Field label="Trust">
  <select bind:value>
    <option value={undefined}>{blank}</option>
    {#each Object.keys(TRUST) as level (level)}
      <option value={level}>{capitalised(level)}</option>
    {/each}
  </select>
</Field>
