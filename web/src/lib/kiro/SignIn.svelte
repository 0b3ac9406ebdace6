<!-- @component A sign-in that waits for its user. -->
<script lang="ts">
  import { Action } from '../action.svelte.ts'
  import Exact from '../page/Exact.svelte'
  import Failure from '../ui/Failure.svelte'
  import { kiroApi } from './api.ts'

  const { name, url, read }: { name: string; url: string; read: () => Promise<void> } = $props()
  const acting = new Action()
  let address = $state('')

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault()
    void acting.run(() => kiroApi.finish(name, address).then(read))
  }
</script>

<form class="stack" {onsubmit}>
  <div>
    <a class="button primary" href={url} target="_blank" rel="noreferrer">
      Sign in at {new URL(url).hostname}
    </a>
  </div>
  <p>
    Your browser then goes to a localhost page, which loads only on Postern’s own machine. If it
    does not load, copy its address and paste it here.
  </p>
  <Exact label="That page’s address" placeholder="http://localhost:…" bind:value={address} />
  <Failure of={acting} />
  <fieldset class="cluster" disabled={acting.busy}>
    <button class="button" disabled={!address.trim()}>Finish</button>
    <button
      class="button quiet"
      type="button"
      onclick={() => acting.run(() => kiroApi.signOut(name).then(read))}
    >
      Cancel
    </button>
  </fieldset>
</form>

<style>
  form {
    padding: 0.75rem;
    border-radius: var(--radius);
    background: var(--sunken);
    font-size: 0.875rem;
  }
</style>
