<!-- @component One line on what became of a file. -->
<script lang="ts">
  import type { FileChange } from '../gateway.ts'
  import Link from '../workbench/Link.svelte'
  import Lines from './Lines.svelte'

  interface Props {
    file: FileChange
    /** What a review does with the change, if it does not keep it. */
    fate?: string
    /** Its path is then no link. */
    plain?: boolean
  }

  const { file, fate, plain }: Props = $props()
</script>

<span class="change">
  <span class="name">
    <span class="mono path">
      <Link path={file.path} plain={plain || fate !== undefined || file.change === 'deleted'} />
    </span>
    {#if file.change !== 'changed'}
      <span class="note">{file.change}{file.from ? ` from ${file.from}` : ''}</span>{/if}
    {#if fate}<span class="note fate">{fate}</span>{/if}
  </span>
  <Lines added={file.added} removed={file.removed} />
</span>

<style>
  .change {
    display: flex;
    flex: 1;
    align-items: baseline;
    gap: 0.75rem;
  }

  .name {
    flex: 1;
  }

  .path {
    margin-right: 0.25rem;
  }

  .fate {
    display: block;
    color: var(--danger);
  }
</style>
