<script lang="ts">
  import Usage from '../../../lib/usage/Usage.svelte'
</script>

<Usage />
