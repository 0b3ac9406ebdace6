<!-- @component What a file says of something, and where that file is. -->
<script lang="ts">
  import Revealed from '../../ui/Revealed.svelte'
  import Link from '../../workbench/Link.svelte'

  const { path, fields }: { path: string; fields: { key: string; value?: string }[] } = $props()
</script>

<dl class="note">
  {#each fields.filter(({ value }) => value) as { key, value = '' } (key)}
    <dt class="verbatim">{key}</dt>
    <dd class="mono verbatim"><Revealed text={value} /></dd>
  {/each}
  <dt>file</dt>
  <dd class="mono verbatim"><Link {path} plain={path.startsWith('~')} /></dd>
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: fit-content(40%) minmax(0, 1fr);
    align-items: baseline;
    gap: 0.125rem 0.75rem;
    margin: 0;
  }

  dd {
    margin: 0;
    color: var(--ink);
  }
</style>
