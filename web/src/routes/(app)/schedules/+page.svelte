<script lang="ts">
  import Schedules from '../../../lib/schedules/Schedules.svelte'
</script>

<Schedules />
