<script lang="ts">
  import Kiro from '../../../lib/kiro/Kiro.svelte'
</script>

<Kiro />
