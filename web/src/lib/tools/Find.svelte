<script lang="ts">
  import { Action } from '../action.svelte.ts'
  import Entry from '../page/Entry.svelte'
  import Panel from '../page/Panel.svelte'
  import { toolsApi, type Match } from './api.ts'
  import Ask from './Ask.svelte'

  const action = new Action()
  let words = $state('')
  let matches = $state.raw<Match[]>()

  async function search(): Promise<void> {
    const name = words.trim()
    // A version or a backend is more than mise's list could add to.
    if (/[:@]/.test(name)) matches = [{ name, description: 'As you typed it' }]
    else ({ matches } = await toolsApi.search(name))
  }

  async function install(name: string): Promise<void> {
    await toolsApi.install(name)
    matches = undefined
    words = ''
  }
</script>

<Panel title="Add a tool" about="Search by name, or type one such as node@22 or npm:prettier.">
  <Ask label="Runtime or CLI" submit="Search" bind:value={words} {action} act={search} />
  {#if action.busy}<p class="note" role="status">Asking mise…</p>{/if}
  {#if matches}
    {#each matches as { name, description } (name)}
      <Entry title={name} note={description}>
        <button
          class="button"
          disabled={action.busy}
          onclick={() => action.run(() => install(name))}
        >
          Install
        </button>
      </Entry>
    {:else}
      <p class="note" role="status">No tool matches that.</p>
    {/each}
  {/if}
</Panel>
