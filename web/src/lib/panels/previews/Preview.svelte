<!-- @component One open preview: the way in, its links and its tunnel. -->
<script lang="ts">
  import ExternalLink from '@lucide/svelte/icons/external-link'
  import { SvelteMap } from 'svelte/reactivity'
  import { Action } from '../../action.svelte.ts'
  import Copy from '../../ui/Copy.svelte'
  import Entry from '../../page/Entry.svelte'
  import Panel from '../../page/Panel.svelte'
  import Failure from '../../ui/Failure.svelte'
  import Notice from '../../ui/Notice.svelte'
  import { previewPath, previewsApi, type Preview } from './api.ts'

  interface Props {
    preview: Preview
    carrier?: string
    /** Whether its server has gone. */
    isSilent: boolean
    onchange: () => Promise<void>
  }

  const { preview, carrier, isSilent, onchange }: Props = $props()
  const { id, port, path, reachable, tunnel, shares } = $derived(preview)
  const action = new Action()
  /** Only the page that made a link has it: the gateway keeps its hash. */
  const links = new SvelteMap<string, string>()

  function act(work: (preview: string) => Promise<unknown>): void {
    void action.run(() => work(id).then(onchange))
  }

  async function share(): Promise<void> {
    const made = await previewsApi.share(id)
    links.set(made.id, made.url)
  }

  function left(ms: number): string {
    return ms > 60_000 ? `${Math.ceil(ms / 60_000)} min` : `${Math.ceil(ms / 1000)} s`
  }
</script>

<Panel title="Preview of {path ?? `port ${port}`}">
  {#if isSilent}
    <Notice
      level="warning"
      text="Nothing of this chat listens there now. Start the server again."
    />
  {/if}
  <div class="cluster">
    {#if reachable}
      <a class="button primary" href="{previewPath(id)}/open" target="_blank" rel="noreferrer">
        Open<ExternalLink size={16} />
      </a>
    {/if}
    {#if tunnel ? tunnel.url : reachable}
      <button class="button" onclick={() => act(share)}>Share</button>
    {/if}
    {#if tunnel}
      <button class="button" onclick={() => act(previewsApi.stopTunnel)}>Stop its tunnel</button>
    {:else if carrier}
      <button
        class={['button', { primary: !reachable }]}
        onclick={() => act(previewsApi.startTunnel)}
      >
        Start a tunnel
      </button>
    {/if}
    <button class="button quiet" onclick={() => act(previewsApi.close)}>Close</button>
  </div>
  <Failure of={action} />
  <p class="note" role="status">
    {#if tunnel?.url}
      Its tunnel is open, and stops when it is no longer used.
    {:else if tunnel}
      Its tunnel is connecting… {tunnel.problem}
    {:else}
      {reachable ? 'From other machines' : 'From here'} it needs a tunnel of its own{#if carrier}: a {carrier},
        whose service can read what passes{/if}.
    {/if}
  </p>
  {#each shares as { id: link, leftMs, local } (link)}
    {const url = $derived(links.get(link))}
    {const whom = $derived(
      local ? 'It works only on Postern’s machine,' : 'Anyone who has it gets in',
    )}
    <Entry title="Share link" note="{whom} for another {left(leftMs)}.">
      <button class="button" onclick={() => act(() => previewsApi.unshare(id, link))}>End</button>
    </Entry>
    {#if url}
      <div class="cluster">
        <input aria-label="Share link" readonly value={url} />
        <Copy text={() => url} />
      </div>
    {/if}
  {/each}
</Panel>

<style>
  input {
    flex: 1;
  }
</style>
