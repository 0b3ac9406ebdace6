<script lang="ts">
  import { debounce } from '../debounce.svelte.ts'
  import { dotted, moment } from '../format.ts'
  import { Loaded } from '../loaded.svelte.ts'
  import Await from '../page/Await.svelte'
  import Panel from '../page/Panel.svelte'
  import { policyApi, type LogPage } from './api.ts'
  import { CAPABILITIES } from './capabilities.ts'
  import Effect from './Effect.svelte'

  const TYPING_MS = 150
  const loaded = new Loaded<LogPage & { filter: Filter }>()
  const filter = $state({ words: '', effect: '' })
  type Filter = { words: string; effect: string }

  /** Whether the list answers the filter as it stands. If not, reading on would drop the search. */
  const isCurrent = $derived(JSON.stringify(loaded.value?.filter) === JSON.stringify(filter))

  debounce(() => ({ ...filter }), search, TYPING_MS)

  function search(asked: Filter): void {
    void loaded.load(async () => ({ ...(await policyApi.log(asked)), filter: asked }))
  }

  function showOlder(shown: LogPage & { filter: Filter }): void {
    void loaded.load(async () => {
      const before = String(shown.decisions.at(-1)?.id)
      const { decisions, more } = await policyApi.log({ ...shown.filter, before })
      return { ...shown, decisions: [...shown.decisions, ...decisions], more }
    })
  }
</script>

<Panel title="Decisions" about="Every call that policy has decided, the newest first.">
  <div class="cluster" role="search">
    <input
      type="search"
      aria-label="Search the decisions"
      placeholder="Search"
      autocapitalize="off"
      bind:value={filter.words}
    />
    <select aria-label="Decision" bind:value={filter.effect}>
      <option value="">All</option>
      <option value="allow">Allow</option>
      <option value="ask">Ask</option>
      <option value="deny">Deny</option>
    </select>
  </div>
  <Await {loaded} retry={() => search({ ...filter })}>
    {#snippet children(shown)}
      {#if shown.decisions.length}
        <ul>
          {#each shown.decisions as entry (entry.id)}
            <li>
              <p class="head">
                <Effect effect={entry.effect} />
                <span class="note one-line kind">{CAPABILITIES[entry.capability].label}</span>
                <a href="/chats/{entry.chat}" title="Open its chat">{moment(entry.at)}</a>
              </p>
              <p class="mono verbatim subject">{entry.subject}</p>
              <p class="note verbatim">{entry.reason}</p>
              <p class="note">
                {dotted(entry.rule && `Rule ${entry.rule}`, `For ${entry.person}`, entry.verdict)}
              </p>
            </li>
          {/each}
        </ul>
      {:else}
        <p class="note" role="status">
          {shown.filter.words || shown.filter.effect ? 'No decision matches.' : 'None yet.'}
        </p>
      {/if}
      {#if shown.more}
        <button class="button" disabled={!isCurrent} onclick={() => showOlder(shown)}>
          Show older decisions
        </button>
      {/if}
    {/snippet}
  </Await>
</Panel>

<style>
  input {
    flex: 1 1 8rem;
  }

  ul {
    padding: 0;
    list-style: none;
  }

  li {
    padding-block: 0.75rem;
    border-top: 1px solid var(--line);
  }

  li:last-child {
    padding-bottom: 0;
  }

  .head {
    display: flex;
    align-items: center;
    gap: 0.5rem;
  }

  .kind {
    flex: 1;
  }

  a {
    flex: none;
    font-size: var(--small);
  }

  .subject {
    max-height: 12rem;
    margin-block: 0.375rem 0.25rem;
    overflow-y: auto;
  }
</style>
