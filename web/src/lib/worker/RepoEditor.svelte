<!-- @component Adds a repository, or changes the settings of the one that it is given. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import Field from '../page/Field.svelte'
  import Exact from '../page/Exact.svelte'
  import TrustField from '../page/TrustField.svelte'
  import { TRUST } from '../trust.ts'
  import Confirm from '../ui/Confirm.svelte'
  import { namesIn, workerApi, type Board, type Repo, type RepoSettings } from './api.ts'
  import Extras from './Extras.svelte'

  interface Props {
    repo?: Repo
    board: Board
    saved: () => Promise<void>
    close: () => void
  }

  const { repo, board, saved, close }: Props = $props()
  const given = untrack(() => $state.snapshot(repo?.settings ?? board.defaults))
  let settings = $state<RepoSettings>(given)
  let name = $state(untrack(() => repo?.name))
  let authors = $state<string | undefined>(given.authors.join(', '))

  function act(): Promise<void> {
    if (!repo && board.repos.some((each) => each.name === name?.trim().toLowerCase()))
      return Promise.reject(new Error('The worker has that repository. Edit it under Settings.'))
    // A field that is left empty is not set, and neither is a phase that has only such fields.
    const filled = JSON.parse(
      JSON.stringify({ ...settings, authors: namesIn(authors), paused: undefined }),
      (key, value: unknown) => {
        const isBlank = typeof value === 'string' ? !value.trim() : JSON.stringify(value) === '{}'
        return key && (isBlank || value === null) ? undefined : value
      },
    ) as Partial<RepoSettings>
    return workerApi.saveRepo(name ?? '', filled).then(saved)
  }
</script>

<Confirm title={repo?.name ?? 'Add a repository'} submit="Save" {act} {close}>
  {#if !repo}<Exact label="Repository" placeholder="github:acme/site" bind:value={name} />{/if}
  <Exact label="Allowed people" hint="their logins" placeholder="octo" bind:value={authors} />
  <Exact
    label="Check"
    hint="runs confined, with no card"
    placeholder="The project’s own"
    bind:value={settings.check}
  />
  <div class="fields">
    <Exact label="Label" placeholder="postern" bind:value={settings.label} />
    <Field label="Tries at a fix">
      <input type="number" min="0" max="20" bind:value={settings.tries} />
    </Field>
    <Field label="Cards go to">
      <select bind:value={settings.place}>
        <option value={undefined}>The owners</option>
        {#each board.places as { key, label } (key)}<option value={key}>{label}</option>{/each}
      </select>
    </Field>
    <TrustField bind:value={settings.trust} />
  </div>
  {#if settings.trust}<p class="note">{TRUST[settings.trust]}</p>{/if}
  <Extras bind:settings />
</Confirm>

<style>
  .fields {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 0.75rem;
  }
</style>
