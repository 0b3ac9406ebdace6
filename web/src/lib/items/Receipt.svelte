<script lang="ts">
  import Check from '@lucide/svelte/icons/check'
  import ReceiptText from '@lucide/svelte/icons/receipt-text'
  import X from '@lucide/svelte/icons/x'
  import { counted, credits, dotted, took } from '../format.ts'
  import type { Pick, Receipt } from '../gateway.ts'
  import FirstFew from '../ui/FirstFew.svelte'
  import Fold from '../ui/Fold.svelte'
  import Pulse from '../ui/Pulse.svelte'
  import Change from './Change.svelte'
  import Lines from './Lines.svelte'
  import Output from './Output.svelte'
  import Picks from './Picks.svelte'
  import Slip from './Slip.svelte'

  interface Props {
    receipt: Receipt
    undone: boolean
    /** Whether it is the last that stands. */
    latest: boolean
  }

  const { receipt, undone, latest }: Props = $props()
  const { files, fileCount, check } = $derived(receipt)
  const picks = $derived(receipt.picks.filter(applies))

  /** Diff and Undo are about this turn. The others are about the files as they are now. */
  function applies({ command }: Pick): boolean {
    return command.startsWith('/diff') || (command.startsWith('/undo') ? !undone : latest)
  }
</script>

<Slip
  Icon={ReceiptText}
  title={dotted(`${counted(fileCount, 'file')} changed`, undone && 'Undone')}
>
  {#snippet beside()}<Lines added={receipt.added} removed={receipt.removed} />{/snippet}
  <FirstFew entries={files} few={8} noun="file">
    {#snippet children(shown)}
      <ul>
        {#each shown as file, position (position)}
          <li><Change {file} /></li>
        {/each}
      </ul>
    {/snippet}
  </FirstFew>
  {#if fileCount > files.length}
    <p class="note">Only the first {files.length} can be listed here.</p>
  {/if}
  <p class="note">{dotted(took(receipt.ms), receipt.credits > 0 && credits(receipt.credits))}</p>
  <div aria-live="polite" class="check">
    {#if check?.state === 'running'}
      <p class="state running"><Pulse />Checks are running</p>
    {:else if check}
      <Fold>
        {#snippet summary()}
          <span class="state {check.state}">
            {#if check.state === 'passed'}<Check size={16} />{:else}<X size={16} />{/if}
            Checks {check.state}
          </span>
        {/snippet}
        <Output text={check.report} />
      </Fold>
    {/if}
  </div>
  <Picks {picks} />
</Slip>

<style>
  ul {
    padding: 0;
    list-style: none;
  }

  .check:not(:has(*)) {
    display: none;
  }

  .state {
    display: flex;
    align-items: center;
    gap: 0.5rem;
    color: var(--accent);
    font-size: 0.875rem;
    font-weight: 550;
  }

  .running {
    min-height: calc(var(--target) - 0.5rem);
    padding-left: 0.25rem;
  }

  .failed {
    color: var(--danger);
  }
</style>
