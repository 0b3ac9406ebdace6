<script lang="ts">
  import Setup from '../../../lib/setup/Setup.svelte'
</script>

<Setup />
