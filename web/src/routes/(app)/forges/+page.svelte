<script lang="ts">
  import Forges from '../../../lib/forges/Forges.svelte'
</script>

<Forges />
