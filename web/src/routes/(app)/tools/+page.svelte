<script lang="ts">
  import Tools from '../../../lib/tools/Tools.svelte'
</script>

<Tools />
