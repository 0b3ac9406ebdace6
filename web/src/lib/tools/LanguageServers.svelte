<script lang="ts">
  import { Action } from '../action.svelte.ts'
  import { dotted } from '../format.ts'
  import Entry from '../page/Entry.svelte'
  import Panel from '../page/Panel.svelte'
  import Failure from '../ui/Failure.svelte'
  import { toolsApi, type Listing, type Tool } from './api.ts'

  const { servers, tools }: { servers: Listing['languageServers']; tools: Tool[] } = $props()
  const action = new Action()

  function turn(language: string, on: boolean): void {
    void action.queue(() => toolsApi.enable(language, on))
  }
</script>

<Panel
  title="Language servers"
  about="With one on, Kiro can follow definitions and references. It starts the server with no card."
>
  <Failure of={action} />
  {#each servers as { language, label, tool, enabled } (language)}
    {const isThere = $derived(tools.some(({ name, version }) => name === tool && version))}
    <Entry title={label} note={dotted(enabled && (isThere ? 'On' : 'On once installed'), tool)}>
      <button class="button" onclick={() => turn(language, !enabled)}>
        {enabled ? 'Turn off' : 'Turn on'}
      </button>
    </Entry>
  {/each}
</Panel>
