<!-- @component One server: how it stands, and all that can be done with it. -->
<script lang="ts">
  import { Action } from '../action.svelte.ts'
  import { dotted } from '../format.ts'
  import Panel from '../page/Panel.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import Failure from '../ui/Failure.svelte'
  import Notice from '../ui/Notice.svelte'
  import { kiroApi, type Server, type ServerList } from './api.ts'
  import EditServer from './EditServer.svelte'
  import Offers from './Offers.svelte'
  import SignIn from './SignIn.svelte'

  interface Props {
    server: Server
    signIn: ServerList['signIn']
    read: () => Promise<void>
  }

  const STATES = {
    untried: 'Not tried yet',
    connecting: 'Connecting…',
    connected: 'Connected',
    needs_sign_in: 'Needs a sign-in',
    failed: 'Failed',
    disabled: 'Disabled',
  }
  const SOURCES = {
    added: '',
    own: 'From your ~/.kiro',
    edited: 'From your ~/.kiro, edited here',
    sandbox: 'From the sandbox',
  }

  const { server, signIn, read }: Props = $props()
  const { name, source, entry, disabled, live, unset } = $derived(server)
  const found = $derived(signIn?.url ? 'needs_sign_in' : (live?.state ?? 'untried'))
  const standing = $derived(disabled ? 'disabled' : found)
  const verb = $derived(source === 'added' ? 'Remove' : 'Revert')
  const acting = new Action()
  let doing = $state<'editing' | 'removing'>()
  /** What a switch has been set to, until the gateway has answered. */
  let wished = $state<Partial<Server>>({})

  const act = (work: (name: string) => Promise<unknown>): Promise<void> =>
    acting.run(() => work(name).finally(read))

  async function set(change: Partial<Server>): Promise<void> {
    wished = change
    await act(() => kiroApi.switch(name, change))
    wished = {}
  }

  function close(): void {
    doing = undefined
    void read()
  }
</script>

<Panel title={name}>
  <div class="stack facts">
    <p>
      <span class={['state', standing]} role="status">{STATES[standing]}</span>
      <span class="note">{dotted(server.signedIn && 'Signed in', SOURCES[source])}</span>
    </p>
    <p class="mono note">{entry.url ?? [entry.command, entry.args ?? []].flat().join(' ')}</p>
  </div>
  {#if live?.error}<Notice level="error" text={live.error} />{/if}
  {#if unset.length}
    <Notice
      level="warning"
      text="Chats have no value for {unset.join(', ')}. Edit the server, and type the value itself."
    />
  {/if}
  {#if doing === 'editing'}
    <EditServer {server} {close} />
  {:else}
    {#if signIn?.url}
      <SignIn {name} url={signIn.url} {read} />
    {:else if signIn?.error && standing !== 'connected' && !acting.error}
      <Notice level="warning" text={signIn.error} />
    {/if}
    <Offers server={name} {live} />
    <fieldset class="cluster switches" disabled={acting.busy}>
      <label>
        <input
          type="checkbox"
          bind:checked={() => !(wished.disabled ?? disabled), (on) => set({ disabled: !on })}
        />
        Enabled
      </label>
      <label>
        <input
          type="checkbox"
          bind:checked={
            () => wished.autoApprove ?? server.autoApprove, (autoApprove) => set({ autoApprove })
          }
        />
        Run its tools without asking
      </label>
    </fieldset>
    <Failure of={acting} />
    <fieldset class="cluster" disabled={acting.busy}>
      {#if !disabled && !signIn?.url}
        {#if standing === 'needs_sign_in' || (standing === 'failed' && entry.url)}
          <button class="button primary" onclick={() => act(kiroApi.signIn)}>Sign in</button>
        {/if}
        <button class="button" onclick={() => act(kiroApi.reconnect)}>Reconnect</button>
      {/if}
      {#if source !== 'sandbox'}
        <button class="button" onclick={() => (doing = 'editing')}>Edit</button>
      {/if}
      {#if server.signedIn}
        <button class="button quiet" onclick={() => act(kiroApi.signOut)}>Sign out</button>
      {/if}
      {#if source === 'added' || source === 'edited'}
        <button class="button quiet" onclick={() => (doing = 'removing')}>
          {verb}
        </button>
      {/if}
    </fieldset>
  {/if}
</Panel>

{#if doing === 'removing'}
  <Confirm title="{verb} {name}?" submit={verb} danger act={() => kiroApi.remove(name)} {close}>
    <p>The keys that you gave it here, its sign-in and its auto-approval are forgotten.</p>
  </Confirm>
{/if}

<style>
  .facts {
    --gap: 0.25rem;
    margin-top: -0.5rem;
  }

  .state {
    margin-right: 0.5rem;
    color: var(--muted);
    font-size: 0.875rem;
    font-weight: 550;
  }

  .connected {
    color: var(--accent);
  }

  .needs_sign_in {
    color: var(--attention);
  }

  .failed {
    color: var(--danger);
  }

  .switches {
    gap: 0 1.25rem;
  }

  input {
    accent-color: var(--accent);
  }

  label {
    display: flex;
    align-items: center;
    gap: 0.5rem;
    min-height: calc(var(--target) - 0.5rem);
    font-size: 0.875rem;
  }
</style>
