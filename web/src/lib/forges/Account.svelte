<!-- @component One forge: the ways to connect it, or else its repositories. -->
<script lang="ts">
  import { Action } from '../action.svelte.ts'
  import Field from '../page/Field.svelte'
  import Panel from '../page/Panel.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import Copy from '../ui/Copy.svelte'
  import Failure from '../ui/Failure.svelte'
  import { forgesApi, type Forge } from './api.ts'
  import Repositories from './Repositories.svelte'

  const { forge, changed }: { forge: Forge; changed: () => void } = $props()
  const { name, label, connected, fixed, code } = $derived(forge)
  const signingIn = new Action()
  let asking = $state<'token' | 'disconnect'>()
  let token = $state('')
  let url = $state('')
  let connections = $state(0)

  function askForToken(): void {
    token = ''
    url = forge.url ?? ''
    asking = 'token'
  }

  async function connect(): Promise<void> {
    await forgesApi.connect(name, token, url)
    connections++
    changed()
  }

  const signIn = (): Promise<void> => signingIn.run(() => forgesApi.signIn(name).then(changed))
  const disconnect = (): Promise<void> => forgesApi.disconnect(name).then(changed)
  const close = (): void => (asking = undefined)
</script>

<Panel title={label} about={connected ? forge.url : 'Not connected'}>
  {#if connected}
    {#key connections}<Repositories forge={name} />{/key}
  {/if}
  {#if code}
    <p role="status">
      Type <strong class="mono">{code.text}</strong> at
      <a href={code.url} target="_blank" rel="noreferrer">{code.url}</a>. This page then goes on by
      itself.
    </p>
    <div><Copy text={() => code.text} label="Copy the code" /></div>
  {:else if fixed}
    <p class="note">The environment sets its token{forge.url ? '' : ', but not its address'}.</p>
  {:else}
    <div class="cluster">
      {#if forge.canSignIn && !connected}
        <button class="button primary" disabled={signingIn.busy} onclick={signIn}>Sign in</button>
      {/if}
      <button class="button" onclick={askForToken}>
        {connected ? 'Change the token' : 'Connect with a token'}
      </button>
      {#if connected}
        <button class="button quiet" onclick={() => (asking = 'disconnect')}>Disconnect</button>
      {/if}
    </div>
  {/if}
  <Failure of={{ error: signingIn.error || (forge.problem ?? '') }} />
</Panel>

{#if asking === 'token'}
  <Confirm title="Connect {label}" submit="Connect" act={connect} {close}>
    <Field label="Address"><input type="url" bind:value={url} required /></Field>
    <Field label="Token">
      <input type="password" bind:value={token} autocomplete="off" required />
    </Field>
    <p class="note">It needs these rights. {forge.rights}. No agent gets to see it.</p>
  </Confirm>
{:else if asking === 'disconnect'}
  <Confirm title="Disconnect {label}?" submit="Disconnect" danger act={disconnect} {close}>
    <p>Postern forgets the token, and can no longer fetch the private projects that need it.</p>
  </Confirm>
{/if}
