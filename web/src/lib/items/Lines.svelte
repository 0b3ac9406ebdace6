<!-- @component How many lines were added and removed. -->
<script lang="ts">
  const { added, removed }: { added: number; removed: number } = $props()
</script>

{#if added || removed}
  <span class="mono lines">
    <span class="plus">+{added.toLocaleString()}</span>
    <span class="minus">−{removed.toLocaleString()}</span>
  </span>
{/if}

<style>
  .lines {
    flex: none;
    white-space: nowrap;
  }

  .plus {
    color: var(--accent);
  }

  .minus {
    color: var(--danger);
  }
</style>
