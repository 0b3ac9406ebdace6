<!-- @component What the .kiro folders of the project and the chat's home hold. -->
<script lang="ts">
  import { Action } from '../../action.svelte.ts'
  import { followChanges } from '../../changes/follow.svelte.ts'
  import { Loaded } from '../../loaded.svelte.ts'
  import Await from '../../page/Await.svelte'
  import Panel from '../../page/Panel.svelte'
  import Failure from '../../ui/Failure.svelte'
  import type { Hook, Inventory, KiroApi } from './api.ts'
  import Facts from './Facts.svelte'
  import Row from './Row.svelte'
  import Spec from './Spec.svelte'

  const DOCUMENTS = [
    ['steering', 'Steering'],
    ['skills', 'Skills'],
    ['agents', 'Agents'],
  ] as const
  const FACTS = ['trigger', 'matcher', 'command', 'prompt'] as const
  const { api }: { api: KiroApi } = $props()
  const loaded = new Loaded<Inventory>()
  const switching = new Action()

  const read = (): Promise<void> => loaded.load(api.inventory)
  const flip = ({ id, enabled }: Hook): Promise<void> =>
    switching.queue(() => api.switchHook(id, !enabled).then(read))
  followChanges(() => api, read)
</script>

{#snippet none(folder: string)}
  <p class="note">None in <span class="mono">.kiro/{folder}</span>.</p>
{/snippet}

<Await {loaded} retry={read}>
  {#snippet children(inventory)}
    <Panel title="Hooks" about="A switch holds for this chat, and changes no file.">
      <Failure of={switching} />
      {#each inventory.hooks as hook, position (position)}
        <Row name={hook.name} problem={hook.problem}>
          {#snippet buttons()}
            {#if !hook.problem}
              <button
                class={['button', hook.enabled && 'primary']}
                role="switch"
                aria-checked={hook.enabled}
                aria-label={hook.name}
                onclick={() => flip(hook)}
              >
                {hook.enabled ? 'On' : 'Off'}
              </button>
            {/if}
          {/snippet}
          <Facts path={hook.path} fields={FACTS.map((key) => ({ key, value: hook[key] }))} />
        </Row>
      {:else}
        {@render none('hooks')}
      {/each}
    </Panel>
    <Panel title="Specs">
      {#each inventory.specs as spec (spec.path)}
        <Spec {spec} />
      {:else}
        {@render none('specs')}
      {/each}
    </Panel>
    {#each DOCUMENTS as [folder, title] (folder)}
      <Panel {title}>
        {#each inventory[folder] as { name, description, problem, path, fields } (path)}
          <Row {name} note={description} {problem}><Facts {path} {fields} /></Row>
        {:else}
          {@render none(folder)}
        {/each}
      </Panel>
    {/each}
  {/snippet}
</Await>
