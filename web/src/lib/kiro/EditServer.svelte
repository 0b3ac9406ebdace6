<script lang="ts">
  import { untrack } from 'svelte'
  import { Action } from '../action.svelte.ts'
  import Failure from '../ui/Failure.svelte'
  import { kiroApi, type Server } from './api.ts'
  import { entryOf, fieldsOf } from './form.ts'
  import ServerFields from './ServerFields.svelte'

  const { server, close }: { server: Server; close: () => void } = $props()
  const saving = new Action()
  // The list is read again all the time, which must not undo what is typed.
  let fields = $state(untrack(() => fieldsOf(server.entry)))
  const isRemote = $derived(server.entry.url !== undefined)

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault()
    const { name, entry } = server
    void saving.run(() => kiroApi.edit(name, entryOf(fields, isRemote, entry)).then(close))
  }
</script>

<form class="stack" {onsubmit}>
  <ServerFields {isRemote} bind:fields />
  <p class="note">
    A value that is shown as dots stays as it is.
    {#if server.source === 'own'}Postern keeps the edit, and leaves your own file alone.{/if}
  </p>
  <Failure of={saving} />
  <div class="cluster">
    <button class="button primary" disabled={saving.busy}>Save</button>
    <button class="button quiet" type="button" onclick={close}>Cancel</button>
  </div>
</form>
