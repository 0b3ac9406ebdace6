<script lang="ts">
  import Policy from '../../../lib/policy/Policy.svelte'
</script>

<Policy />
