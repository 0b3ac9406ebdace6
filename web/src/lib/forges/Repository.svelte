<!-- @component One repository, as a project and with its open pull requests. -->
<script lang="ts">
  import { onMount } from 'svelte'
  import { goto } from '$app/navigation'
  import { Action } from '../action.svelte.ts'
  import { dotted } from '../format.ts'
  import { Loaded } from '../loaded.svelte.ts'
  import Await from '../page/Await.svelte'
  import Entry from '../page/Entry.svelte'
  import Panel from '../page/Panel.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import Failure from '../ui/Failure.svelte'
  import { forgesApi, type OpenPulls, type Pull, type RepoName } from './api.ts'
  import Merge from './Merge.svelte'
  import NewPull from './NewPull.svelte'

  const { repo }: { repo: RepoName } = $props()
  const loaded = new Loaded<OpenPulls>()
  const read = (): Promise<void> => loaded.load(() => forgesApi.pulls(repo))
  const acting = new Action()
  let asking = $state.raw<{ deed: 'create' } | { deed: 'merge' | 'close'; pull: Pull }>()
  onMount(read)

  const clone = (): Promise<void> => acting.run(() => forgesApi.clone(repo).then(read))
  const beginChat = (): Promise<void> =>
    acting.run(async () => goto(`/chats/${(await forgesApi.chat(repo)).id}`))

  function close(): void {
    asking = undefined
    void read()
  }
</script>

<Await {loaded} retry={read}>
  {#snippet children({ repository: { path, project, defaultBranch }, pulls })}
    <Panel
      title={path}
      about={project ? `It is the project ${project}.` : 'It is not a project yet.'}
    >
      <div>
        <button class="button primary" disabled={acting.busy} onclick={project ? beginChat : clone}>
          {project ? 'Begin a chat on it' : acting.busy ? 'Cloning…' : 'Clone as a project'}
        </button>
      </div>
      <Failure of={acting} />
    </Panel>

    <Panel title="Pull requests" about="In a chat, /pr opens one with the agent’s own description.">
      {#each pulls as pull (pull.number)}
        {const { number, title, author, draft, branch, base, url } = $derived(pull)}
        <div class="pull">
          <Entry
            {title}
            note={dotted(`#${number} by ${author}`, draft && 'draft', `${branch} into ${base}`)}
          >
            <div class="cluster">
              <a class="button quiet" href={url} target="_blank" rel="noreferrer">View</a>
              <button class="button quiet" onclick={() => (asking = { deed: 'close', pull })}>
                Close
              </button>
              <button class="button" onclick={() => (asking = { deed: 'merge', pull })}>
                Merge
              </button>
            </div>
          </Entry>
        </div>
      {:else}
        <p class="note">None is open.</p>
      {/each}
      <div>
        <button class="button" onclick={() => (asking = { deed: 'create' })}>
          New pull request
        </button>
      </div>
    </Panel>

    {#if asking?.deed === 'create'}
      <NewPull {repo} {defaultBranch} {close} />
    {:else if asking?.deed === 'merge'}
      <Merge {repo} pull={asking.pull} {close} />
    {:else if asking}
      {const { pull } = $derived(asking)}
      <Confirm
        title="Close #{pull.number}?"
        submit="Close it"
        danger
        act={() => forgesApi.close(repo, pull)}
        {close}
      >
        <p class="verbatim">{pull.title}</p>
        <p class="note">Nothing is merged, and its branch is kept.</p>
      </Confirm>
    {/if}
  {/snippet}
</Await>

<style>
  .pull {
    overflow-wrap: anywhere;
  }

  @media (width < 40rem) {
    .pull :global(.entry) {
      grid-template-columns: minmax(0, 1fr);
      gap: 0.375rem;
    }

    .pull .cluster {
      justify-content: end;
    }
  }
</style>
