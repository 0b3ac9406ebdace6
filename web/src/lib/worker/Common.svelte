<!-- @component The settings that hold for every repository. -->
<script lang="ts">
  import Panel from '../page/Panel.svelte'
  import Entry from '../page/Entry.svelte'
  import Exact from '../page/Exact.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import { namesIn, workerApi, type Board } from './api.ts'

  const LISTS = [
    {
      key: 'authors',
      title: 'Allowed people',
      about: 'They can give the worker issues and feedback.',
      example: 'github:octo, gitea:octo',
    },
    {
      key: 'subscriptions',
      title: 'Other subscriptions',
      about: 'The agents to move to, in order, when a quota runs out. List none that is metered.',
      example: 'gemini',
    },
  ] as const

  const { board, changed }: { board: Board; changed: () => Promise<void> } = $props()
  let editing = $state<(typeof LISTS)[number]>()
  let typed = $state<string>()

  function edit(list: (typeof LISTS)[number]): void {
    typed = board[list.key].join(', ')
    editing = list
  }
</script>

<Panel title="For every repository">
  {#each LISTS as list (list.key)}
    <Entry title={list.title} note={board[list.key].join(', ') || 'None'}>
      {#if board.fixed.includes(list.key)}
        <span class="note">Set by a variable</span>
      {:else}
        <button class="button" onclick={() => edit(list)}>Change</button>
      {/if}
    </Entry>
  {/each}
</Panel>

{#if editing}
  {const { key, title, about, example } = $derived(editing)}
  {const act = (): Promise<void> => workerApi.save({ [key]: namesIn(typed) }).then(changed)}
  <Confirm {title} submit="Save" {act} close={() => (editing = undefined)}>
    <p>{about}</p>
    <Exact label="Names" placeholder={example} bind:value={typed} />
  </Confirm>
{/if}
