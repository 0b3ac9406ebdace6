<script lang="ts">
  import { page } from '$app/state'
  import { onMount } from 'svelte'
  import { Loaded } from '../loaded.svelte.ts'
  import Await from '../page/Await.svelte'
  import Page from '../page/Page.svelte'
  import Panel from '../page/Panel.svelte'
  import Tabs from '../page/Tabs.svelte'
  import { poll } from '../poll.svelte.ts'
  import { workerApi, type Board } from './api.ts'
  import Common from './Common.svelte'
  import Job from './Job.svelte'
  import Repo from './Repo.svelte'
  import RepoEditor from './RepoEditor.svelte'

  const REFRESH_MS = 2000
  const TABS = { board: 'Board', settings: 'Settings' }
  const loaded = new Loaded<Board>()
  const read = (): Promise<void> => loaded.load(workerApi.board)
  const view = $derived(page.url.searchParams.get('view') === 'settings' ? 'settings' : 'board')
  let adding = $state(false)

  onMount(() => void read())
  poll(read, REFRESH_MS)
</script>

<Page title="Worker">
  {#snippet beside()}
    {#if loaded.value && !loaded.value.fixed.includes('repos')}
      <button class="button primary" onclick={() => (adding = true)}>Add a repository</button>
    {/if}
  {/snippet}
  <Tabs label="Views" name="view" tabs={TABS} current={view} />
  <Await {loaded} retry={read}>
    {#snippet children(board)}
      {#each board.repos as repo (repo.name)}
        <Repo {repo} {board} listed={view === 'settings' || !!repo.problem} changed={read} />
      {/each}
      {#if view === 'settings'}
        <Common {board} changed={read} />
      {:else}
        {#each Map.groupBy(board.jobs, ({ column }) => column) as [column, jobs] (column)}
          <Panel title={column}>
            {#each jobs as job (job.id)}<Job {job} changed={read} />{/each}
          </Panel>
        {:else}
          <Panel title={board.repos.length ? 'Nothing to do' : 'No repository yet'}>
            <p>
              Label an issue <code>{board.repos[0]?.settings.label ?? 'postern'}</code> in a
              repository of the worker’s, and it opens a pull request. Each run is a chat that you
              can watch and take over. Connect a forge on the page <a href="/forges">Forges</a>.
            </p>
          </Panel>
        {/each}
      {/if}
      {#if adding}<RepoEditor {board} saved={read} close={() => (adding = false)} />{/if}
    {/snippet}
  </Await>
</Page>
