<script lang="ts">
  import { Action } from '../../action.svelte.ts'
  import { counted } from '../../format.ts'
  import { Loaded } from '../../loaded.svelte.ts'
  import Await from '../../page/Await.svelte'
  import Field from '../../page/Field.svelte'
  import Panel from '../../page/Panel.svelte'
  import { poll } from '../../poll.svelte.ts'
  import Failure from '../../ui/Failure.svelte'
  import { POLL_MS, type Base, type KiroApi } from './api.ts'
  import Row from './Row.svelte'

  const { api, active }: { api: KiroApi; active: boolean } = $props()
  const loaded = new Loaded<Base[]>()
  const [adding, changing] = [new Action(), new Action()]
  let folder = $state('')
  let title = $state('')

  const read = (): Promise<void> => loaded.load(api.bases)

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault()
    void adding.run(async () => {
      await api.addBase(folder, title.trim() || undefined)
      folder = title = ''
      await read()
    })
  }

  function noteOn({ path, items, indexing, progress = '' }: Base): string {
    const state = indexing ? `Indexing ${progress}` : counted(items, 'item')
    return path ? `${path} · ${state}` : state
  }

  $effect(() => {
    if (active) void read()
  })
  poll(read, POLL_MS, () => active && loaded.value?.some(({ indexing }) => indexing) === true)
</script>

<Await {loaded} retry={read}>
  {#snippet children(bases)}
    <Panel
      title="Knowledge bases"
      about="Folders that Kiro has indexed, to search them by meaning."
    >
      <Failure of={changing} />
      {#each bases as base (base.name)}
        <Row name={base.name} note={noteOn(base)}>
          {#snippet buttons()}
            {#each base.indexing ? ['Cancel'] : ['Update', 'Remove'] as label (label)}
              <button
                class="button"
                disabled={changing.busy}
                onclick={() =>
                  changing.run(() => api.changeBase(base.name, label.toLowerCase()).then(read))}
              >
                {label}
              </button>
            {/each}
          {/snippet}
          {#if base.indexing}
            <progress max="100" value={base.percent} aria-label="Indexing"></progress>
          {/if}
        </Row>
      {:else}
        <p class="note">None in this chat yet.</p>
      {/each}
    </Panel>
    <Panel title="Add a folder" about="Kiro can then search all of it, secrets too, with no card.">
      <form class="cluster" {onsubmit}>
        <Field label="Folder">
          <input
            bind:value={folder}
            required
            placeholder="docs"
            autocapitalize="off"
            spellcheck="false"
          />
        </Field>
        <Field label="Name" hint="optional"><input bind:value={title} /></Field>
        <button class="button primary" disabled={adding.busy}>Add</button>
      </form>
      <Failure of={adding} />
    </Panel>
  {/snippet}
</Await>

<style>
  progress {
    width: 100%;
    accent-color: var(--accent);
  }

  form {
    align-items: end;
  }
</style>
