<script lang="ts">
  import { Action } from '../action.svelte.ts'
  import { dotted, moment } from '../format.ts'
  import Panel from '../page/Panel.svelte'
  import Choices from '../ui/Choices.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import Failure from '../ui/Failure.svelte'
  import { schedulesApi, type Listing, type Schedule } from './api.ts'
  import Editor from './Editor.svelte'
  import Runs from './Runs.svelte'
  import Webhook from './Webhook.svelte'

  interface Props {
    schedule: Schedule
    listing: Listing
    changed: () => Promise<void>
  }

  const TITLE_CHARS = 80
  const { schedule, listing, changed }: Props = $props()
  const { id, text, cron, zone, paused, wanted, nextAt, runs, place, project } = $derived(schedule)
  const acting = new Action()
  let dialog = $state<'edit' | 'delete'>()

  const title = $derived(text.length > TITLE_CHARS ? `${text.slice(0, TITLE_CHARS)}…` : text)
  const running = $derived(runs[0]?.outcome === null)
  const where = $derived(listing.places.find(({ key }) => key === place)?.label ?? place)
  const choices = $derived([
    { label: 'Run now', act: () => schedulesApi.run(id) },
    { label: paused ? 'Resume' : 'Pause', act: () => schedulesApi.pause(id, !paused) },
    { label: 'Edit', act: async () => (dialog = 'edit') },
    { label: 'Delete', act: async () => (dialog = 'delete') },
  ])
  const close = (): void => (dialog = undefined)
</script>

<Panel {title} about={dotted(cron ? `${cron} (${zone})` : 'No set time', project, where)}>
  <p role="status">
    {dotted(
      running && (wanted ? 'Running, and runs once more after that' : 'Running'),
      paused && 'Paused',
      nextAt !== null && `Next: ${moment(nextAt)}`,
    )}
  </p>
  <Choices {choices} choose={({ act }) => acting.run(() => act().then(changed))} />
  <Failure of={acting} />
  <div>
    {#if runs.length}<Runs {runs} />{/if}
    <Webhook {schedule} {changed} />
  </div>
</Panel>

{#if dialog === 'edit'}
  <Editor {schedule} {listing} saved={changed} {close} />
{:else if dialog === 'delete'}
  {const act = (): Promise<void> => schedulesApi.remove(id).then(changed)}
  <Confirm title="Delete this schedule?" submit="Delete" danger {act} {close}>
    <p>The chats of its runs stay.</p>
  </Confirm>
{/if}

<style>
  p:empty {
    display: none;
  }
</style>
