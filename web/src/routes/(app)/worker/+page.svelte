<script lang="ts">
  import Worker from '../../../lib/worker/Worker.svelte'
</script>

<Worker />
