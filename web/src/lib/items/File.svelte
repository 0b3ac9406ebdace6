<!-- @component A file that was sent to the chat. The link gives it as it is now. -->
<script lang="ts">
  import Download from '@lucide/svelte/icons/download'
  import { page } from '$app/state'
  import { chatPath } from '../api.ts'
  import type { ItemOf } from '../gateway.ts'

  const { file }: { file: ItemOf<'file'> } = $props()
  const path = $derived(file.path.split('/').map(encodeURIComponent).join('/'))
</script>

<a class="button" href="{chatPath(page.params.id ?? '')}/files/{path}" download={file.name}>
  <Download size={16} />{file.path}
</a>

<style>
  a {
    justify-self: start;
  }
</style>
