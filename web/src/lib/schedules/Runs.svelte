<script lang="ts">
  import { capitalised, dotted, moment } from '../format.ts'
  import Fold from '../ui/Fold.svelte'
  import type { Run } from './api.ts'

  const CAUSES = { time: '', webhook: 'by its webhook', person: 'by hand' }
  const { runs }: { runs: Run[] } = $props()
</script>

<Fold>
  {#snippet summary()}Runs (last: {runs[0]?.outcome ?? 'running'}){/snippet}
  {#each runs as { chat, cause, startedAt, outcome, reason }, position (runs.length - position)}
    <p>
      {#if chat}<a href="/chats/{chat}">{moment(startedAt)}</a>{:else}{moment(startedAt)}{/if}
      <span class="note">{dotted(capitalised(outcome ?? 'running'), CAUSES[cause], reason)}</span>
    </p>
  {/each}
</Fold>
