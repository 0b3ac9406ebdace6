<script lang="ts">
  import { Action } from '../action.svelte.ts'
  import { dotted } from '../format.ts'
  import Panel from '../page/Panel.svelte'
  import Choices from '../ui/Choices.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import Failure from '../ui/Failure.svelte'
  import { workerApi, type Board, type Repo } from './api.ts'
  import RepoEditor from './RepoEditor.svelte'

  interface Props {
    repo: Repo
    board: Board
    /** A dialog that is open outlasts this. */
    listed: boolean
    changed: () => Promise<void>
  }

  const { repo, board, listed, changed }: Props = $props()
  const { name, settings, problem } = $derived(repo)
  const acting = new Action()
  let dialog = $state<'edit' | 'remove'>()

  const toggle = (): Promise<unknown> => workerApi.pause(name, !settings.paused)
  const choices = $derived([
    { label: 'Edit', act: async () => (dialog = 'edit') },
    { label: settings.paused ? 'Resume' : 'Pause', act: toggle },
    ...(board.fixed.includes('repos')
      ? []
      : [{ label: 'Remove', act: async () => (dialog = 'remove') }]),
  ])
  const remove = (): Promise<void> => workerApi.removeRepo(name).then(changed)
  const close = (): void => (dialog = undefined)
</script>

{#if listed}
  <Panel
    title={name}
    about={dotted(
      settings.paused && 'Paused',
      `Takes the label ${settings.label}`,
      settings.authors.length > 0 && `From ${settings.authors.join(', ')}`,
    )}
  >
    <Failure of={{ error: problem ?? '' }} />
    <Choices {choices} choose={({ act }) => acting.run(() => act().then(changed))} />
    <Failure of={acting} />
  </Panel>
{/if}

{#if dialog === 'edit'}
  <RepoEditor {repo} {board} saved={changed} {close} />
{:else if dialog === 'remove'}
  <Confirm title="Take it from the worker?" submit="Remove" danger act={remove} {close}>
    <p>Its settings here are deleted. Its chats, branches and pull requests stay.</p>
  </Confirm>
{/if}
