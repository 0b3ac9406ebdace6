<!-- @component The workspace's ports, and the previews that are open. -->
<script lang="ts">
  import { Action } from '../../action.svelte.ts'
  import { Loaded } from '../../loaded.svelte.ts'
  import Await from '../../page/Await.svelte'
  import Entry from '../../page/Entry.svelte'
  import Panel from '../../page/Panel.svelte'
  import { poll } from '../../poll.svelte.ts'
  import Failure from '../../ui/Failure.svelte'
  import Notice from '../../ui/Notice.svelte'
  import type { PanelProps } from '../../workbench/place.ts'
  import { previewsApi, type Listing, type Target } from './api.ts'
  import Preview from './Preview.svelte'

  const REFRESH_MS = 1500
  const { chat, active }: PanelProps = $props()
  const loaded = new Loaded<Listing>()
  const [addingPort, addingFile] = [new Action(), new Action()]
  let path = $state('README.md')

  const read = (): Promise<void> => loaded.load(() => previewsApi.list(chat))

  function add(action: Action, target: Target): void {
    void action.run(() => previewsApi.add(chat, target).then(read))
  }

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault()
    add(addingFile, { path: path.trim() })
  }

  $effect(() => {
    if (active) void read()
  })
  poll(read, REFRESH_MS, () => active)
</script>

<div class="previews stack">
  <Await {loaded} retry={read}>
    {#snippet children({ ports, problem, previews, carrier })}
      {#each previews as preview (preview.id)}
        {const isSilent = $derived(
          preview.port !== undefined && !ports.some(({ port }) => port === preview.port),
        )}
        <Preview {preview} {carrier} {isSilent} onchange={read} />
      {/each}
      <Panel title="Dev servers" about="The ports on which this chat’s programs listen.">
        <Failure of={addingPort} />
        {#each ports as { port, program } (port)}
          <Entry title="Port {port}" note={program}>
            <button
              class="button"
              disabled={previews.some((preview) => preview.port === port)}
              onclick={() => add(addingPort, { port })}
            >
              Preview
            </button>
          </Entry>
        {:else}
          <Notice
            level={problem ? 'warning' : 'info'}
            text={problem ?? 'None yet. Start one in the terminal, where it keeps running.'}
          />
        {/each}
      </Panel>
      <Panel title="A Markdown file" about="Its preview shows that file, and nothing it links to.">
        <form class="cluster" {onsubmit}>
          <input
            aria-label="Path"
            bind:value={path}
            required
            autocapitalize="off"
            spellcheck="false"
          />
          <button class="button">Preview</button>
        </form>
        <Failure of={addingFile} />
      </Panel>
    {/snippet}
  </Await>
</div>

<style>
  .previews {
    --gap: 0.75rem;
    align-content: start;
    height: 100%;
    padding: 0.75rem;
    overflow-y: auto;
  }

  input {
    flex: 1;
  }
</style>
