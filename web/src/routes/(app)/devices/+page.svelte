<script lang="ts">
  import Devices from '../../../lib/devices/Devices.svelte'
</script>

<Devices />
