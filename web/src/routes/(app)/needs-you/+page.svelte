<script lang="ts">
  import NeedsYou from '../../../lib/waiting/NeedsYou.svelte'
</script>

<NeedsYou />
