<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash-2'
  import { keyOf, placeOf, type Comment, type Comments } from './comments.svelte.ts'

  interface Props {
    comment: Comment
    comments: Comments
    /** For where its place on the page does not say what it is about. */
    label?: string | false
  }

  const { comment, comments, label }: Props = $props()

  function focusIfNew(box: HTMLElement): void {
    if (comments.opened !== keyOf(comment)) return
    comments.opened = undefined
    box.focus()
  }
</script>

<div>
  {#if label}<p class="note">{label}</p>{/if}
  <textarea
    aria-label="Comment on {placeOf(comment)}"
    placeholder="What should change here?"
    value={comment.text}
    oninput={({ currentTarget }) => comments.set({ ...comment, text: currentTarget.value })}
    {@attach focusIfNew}></textarea>
  <button
    class="button quiet icon"
    aria-label="Delete the comment"
    onclick={() => comments.remove(comment)}
  >
    <Trash size={16} />
  </button>
</div>

<style>
  div {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: start;
    padding: 0.5rem 0 0.5rem 0.5rem;
    background: var(--accent-soft);
  }

  p {
    grid-column: 1 / -1;
    font-family: var(--sans);
  }
</style>
