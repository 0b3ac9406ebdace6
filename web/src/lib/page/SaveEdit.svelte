<!-- @component What goes below an edit: its buttons, and the text that saving it would replace. -->
<script lang="ts">
  import Failure from '../ui/Failure.svelte'
  import Notice from '../ui/Notice.svelte'
  import type { Edit } from './edit.svelte.ts'

  interface Props {
    edit: Edit<{ text: string }>
    /** What is edited, in the plural. */
    noun: string
    done: string
    /** Whether the failure is about the text itself, and not about a change from elsewhere. */
    faulty?: boolean
    save?: () => Promise<void>
  }

  const { edit, noun, done, faulty, save = () => edit.save() }: Props = $props()
</script>

{#if edit.stale}
  <Notice
    level="warning"
    role="alert"
    text="Not saved: the {noun} were changed elsewhere while you edited. Your edit is kept above. This is how they stand now:"
  />
  <pre>{edit.stored}</pre>
{/if}
<div class={['stack', { pinned: edit.edited }]}>
  {#if !edit.stale || faulty}
    <Failure of={edit.saving} />
  {/if}
  <div class="cluster">
    <button class="button primary" disabled={!edit.edited} onclick={save}>
      {edit.stale ? 'Save over them' : 'Save'}
    </button>
    {#if edit.edited}
      <button class="button quiet" onclick={() => edit.discard()}>Discard my edit</button>
    {/if}
    <span class="note" role="status">{edit.saved ? done : ''}</span>
  </div>
</div>

<style>
  /* However long the text, Save and its answer stay in view. */
  .pinned {
    position: sticky;
    bottom: 0;
    margin: -0.5rem -0.25rem;
    padding: 0.5rem 0.25rem;
    background: var(--raised);
  }
</style>
