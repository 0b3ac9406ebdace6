<script lang="ts">
  import { Action } from '../action.svelte.ts'
  import Choices from '../ui/Choices.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import Copy from '../ui/Copy.svelte'
  import Failure from '../ui/Failure.svelte'
  import Fold from '../ui/Fold.svelte'
  import { schedulesApi, type Schedule, type Webhook } from './api.ts'

  const { schedule, changed }: { schedule: Schedule; changed: () => Promise<void> } = $props()
  const { id, hasWebhook } = $derived(schedule)
  const acting = new Action()
  let made = $state<Webhook>()
  let dialog = $state<'replace' | 'remove'>()

  const make = async (): Promise<unknown> => (made = await schedulesApi.newWebhook(id))
  const drop = (): Promise<unknown> => schedulesApi.dropWebhook(id).then(() => (made = undefined))
  const choices = $derived(
    hasWebhook
      ? [
          { label: 'Replace its secret', act: async () => (dialog = 'replace') },
          { label: 'Remove the webhook', act: async () => (dialog = 'remove') },
        ]
      : [{ label: 'Make a webhook', act: make }],
  )
  const close = (): void => (dialog = undefined)
</script>

<Fold>
  {#snippet summary()}Webhook ({hasWebhook ? 'on' : 'off'}){/snippet}
  <p class="note">
    A POST starts a run if it has the secret as a bearer token, or comes from a GitHub, GitLab or
    Gitea webhook that was given it. The secret is shown only once.
  </p>
  {#if made}
    {#each Object.entries({ address: made.url, secret: made.secret }) as [name, text] (name)}
      <div>
        <p class="mono verbatim">{text}</p>
        <Copy label="Copy the {name}" text={() => text} />
      </div>
    {/each}
  {/if}
  <Choices {choices} choose={({ act }) => acting.run(() => act().then(changed))} />
  <Failure of={acting} />
</Fold>

{#if dialog === 'replace'}
  <Confirm
    title="Replace the secret?"
    submit="Replace"
    danger
    act={() => make().then(changed)}
    {close}
  >
    <p>Whatever calls this webhook is refused until it is given the new secret.</p>
  </Confirm>
{:else if dialog === 'remove'}
  <Confirm
    title="Remove the webhook?"
    submit="Remove"
    danger
    act={() => drop().then(changed)}
    {close}
  >
    <p>Whatever calls it is refused from now on. Its secret cannot be brought back.</p>
  </Confirm>
{/if}
