<!-- @component The chat's agent, and its mode, model and effort. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import { Action } from '../action.svelte.ts'
  import type { Feed } from '../chat/feed.svelte.ts'
  import { getUnsent } from '../chat/unsent.svelte.ts'
  import { capitalised, dotted } from '../format.ts'
  import type { AgentOption } from '../gateway.ts'
  import { offer } from '../shell/deeds.svelte.ts'
  import { getOverview } from '../shell/overview.svelte.ts'
  import Failure from '../ui/Failure.svelte'
  import Popover from '../ui/Popover.svelte'

  type Picker = Pick<AgentOption, 'current' | 'values'> & { kind: string }

  const { feed }: { feed: Feed } = $props()
  const id = $props.id()
  const [overview, unsent] = [getOverview(), getUnsent()]
  const picking = new Action()
  const pickers = $derived.by((): Picker[] => {
    const values = (overview.status?.agents ?? []).map(({ name, label }) => ({
      id: name,
      name: label,
    }))
    return [
      { kind: 'agent', current: feed.chat?.agent ?? '', values },
      ...(feed.transcript?.options ?? []).flatMap(({ kind, current, values }) =>
        kind && values.length ? { kind, current, values } : [],
      ),
    ]
  })
  const label = $derived(
    dotted(
      ...['agent', 'model', 'effort'].map((wanted) => {
        const picker = pickers.find(({ kind }) => kind === wanted)
        return picker && (valueOf(picker)?.name ?? capitalised(picker.current))
      }),
    ),
  )
  let opener: HTMLElement
  let open = $state(false)

  offer(() => [{ label: 'Choose the agent, model or mode', run: () => opener.click() }])

  $effect(() => {
    if (open && feed.chat?.agent) feed.meetAgent()
  })

  function valueOf({ values, current }: Picker): Picker['values'][0] | undefined {
    return values.find((value) => value.id === current)
  }

  /** The box goes on showing what holds, until the agent has taken the choice. */
  function pick({ kind, current }: Picker, box: HTMLSelectElement): void {
    const { value } = box
    box.value = current
    void picking.run(() => unsent.sendNow(feed.id, `/${kind} ${value}`))
  }
</script>

<button
  class="button quiet"
  type="button"
  popovertarget={id}
  aria-label="Agent and model: {label}"
  bind:this={opener}
>
  <span class="one-line">{label}</span><ChevronDown size={14} />
</button>
<Popover {id} label="Agent and model" bind:open>
  <div class="stack fields">
    {#each pickers as picker (picker.kind)}
      <div class="stack field">
        <label class="note" for="{id}-{picker.kind}">{capitalised(picker.kind)}</label>
        <select
          id="{id}-{picker.kind}"
          value={picker.current}
          onchange={({ currentTarget }) => pick(picker, currentTarget)}
        >
          {#each picker.values as value, position (position)}
            <option value={value.id}>{value.name}</option>
          {/each}
        </select>
      </div>
      {#if valueOf(picker)?.description}<p class="note">{valueOf(picker)?.description}</p>{/if}
    {/each}
    {#if feed.waking.busy}<p class="note" role="status">Asking the agent what it offers…</p>{/if}
    <Failure of={feed.waking} />
    <Failure of={picking} />
  </div>
</Popover>

<style>
  button {
    gap: 0.25rem;
    max-width: 100%;
    padding-inline: 0.5rem;
    font-size: var(--small);
  }

  .fields {
    padding: 0.375rem 0.5rem 0.5rem;
  }

  .field {
    --gap: 0.125rem;
  }
</style>
