<!-- @component One tool: how it stands, and what can be done with it. -->
<script lang="ts">
  import { Action } from '../action.svelte.ts'
  import { dotted } from '../format.ts'
  import Choices from '../ui/Choices.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import Failure from '../ui/Failure.svelte'
  import Fold from '../ui/Fold.svelte'
  import Pulse from '../ui/Pulse.svelte'
  import { toolsApi, type Tool } from './api.ts'
  import Version from './Version.svelte'

  const COMMANDS = 6
  const BUSY = { waiting: 'Waiting its turn', installing: 'Installing', removing: 'Removing' }

  const { tool }: { tool: Tool } = $props()
  const { name, wanted, version, pinned, commands, output } = $derived(tool)
  const action = new Action()
  let dialog = $state<'version' | 'remove'>()
  const close = (): void => (dialog = undefined)

  const choices = $derived.by((): { label: string; act: () => unknown }[] => {
    const cancel = (): unknown => toolsApi.cancel(name)
    const install = (): unknown => toolsApi.install(tool.order)
    const remove = { label: 'Remove', act: () => (dialog = 'remove') }
    if (tool.state === 'failed') {
      return [
        { label: 'Install again', act: install },
        { label: 'Dismiss', act: cancel },
      ]
    }
    if (tool.state !== 'ready') return tool.cancellable ? [{ label: 'Cancel', act: cancel }] : []
    if (name.startsWith('apt:')) return [remove]
    const pin = { label: pinned ? 'Change version' : 'Pin', act: () => (dialog = 'version') }
    return pinned ? [pin, remove] : [{ label: 'Update', act: install }, pin, remove]
  })
</script>

<div class="stack tool" role="group" aria-label={name}>
  <div>
    <p class="verbatim"><strong>{name}</strong> {version}</p>
    {#if tool.state !== 'ready' && tool.state !== 'failed'}
      <p class="note busy" role="status"><Pulse /> {BUSY[tool.state]}</p>
      <p class="note mono one-line">{output.trim().split('\n').at(-1)}</p>
    {:else if commands.length}
      {const rest = $derived(commands.length > COMMANDS ? ', …' : '')}
      {const policy = $derived(pinned ? 'Pinned' : wanted !== 'latest' && `Stays within ${wanted}`)}
      <p class="note">{dotted(policy, commands.slice(0, COMMANDS).join(', ') + rest)}</p>
    {/if}
  </div>
  <Failure of={{ error: action.error || (tool.error ?? '') }} />
  {#if tool.error && output}
    <Fold>
      {#snippet summary()}What it printed{/snippet}
      <pre class="verbatim">{output}</pre>
    </Fold>
  {/if}
  <Choices {choices} choose={({ act }) => action.run(() => Promise.resolve(act()))} />
</div>

{#if dialog === 'version'}
  <Version {tool} {close} />
{:else if dialog === 'remove'}
  <Confirm title="Remove {name}?" submit="Remove" danger act={() => toolsApi.remove(name)} {close}>
    <p>Every workspace loses it at once, even in the middle of a command.</p>
  </Confirm>
{/if}

<style>
  .tool {
    --gap: 0.5rem;
    padding-top: 0.75rem;
    border-top: 1px solid var(--line);
  }

  .busy {
    display: flex;
    align-items: center;
    gap: 0.5rem;
  }

  pre {
    white-space: pre-wrap;
  }
</style>
