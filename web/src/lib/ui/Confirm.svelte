<!-- @component A dialog with one thing to do, which closes once that is done. -->
<script lang="ts">
  import { onDestroy, type Snippet } from 'svelte'
  import { Action } from '../action.svelte.ts'
  import Dialog from './Dialog.svelte'
  import Failure from './Failure.svelte'
  import { closeAround } from './press.ts'

  interface Props {
    title: string
    submit: string
    danger?: boolean
    act: () => Promise<unknown>
    close: () => void
    children: Snippet
  }

  const { title, submit, danger, act, close, children }: Props = $props()
  const acting = new Action()
  let isGone = false
  onDestroy(() => (isGone = true))

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault()
    // Once it is hidden, its parent may put another dialog in its place.
    void acting.run(() => act().then(() => isGone || close()))
  }
</script>

<!-- A request cannot be taken back, and its failure needs somewhere to show. -->
<Dialog label={title} held={acting.busy} onclose={close}>
  <form class="stack" {onsubmit}>
    <h2>{title}</h2>
    {@render children()}
    <Failure of={acting} />
    <div class="cluster">
      <button class="button quiet" type="button" onclick={closeAround}>
        {acting.busy ? 'Hide' : 'Cancel'}
      </button>
      <button class="button {danger ? 'danger' : 'primary'}" disabled={acting.busy}>
        {submit}
      </button>
    </div>
  </form>
</Dialog>

<style>
  form {
    --gap: 0.875rem;
    padding: 1.25rem;
  }

  h2 {
    font: 600 1.25rem/1.25 var(--serif);
  }

  .cluster {
    justify-content: end;
  }
</style>
