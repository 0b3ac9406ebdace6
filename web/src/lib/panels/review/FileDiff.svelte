<script lang="ts">
  import Hunks from '../../changes/Hunks.svelte'
  import type { Patch } from '../../changes/hunks.ts'
  import { Loaded } from '../../loaded.svelte.ts'
  import Await from '../../page/Await.svelte'
  import { readPatch, type ChangedFile } from './api.ts'
  import Comment from './Comment.svelte'
  import { spotOf, type Comments } from './comments.svelte.ts'

  interface Props {
    chat: string
    turn: string
    file: ChangedFile
    split: boolean
    comments: Comments
  }

  const { chat, turn, file, split, comments }: Props = $props()
  const patch = new Loaded<Patch>()
  const read = (): void => void patch.load(() => readPatch(chat, file.before, file.after))
  read()
</script>

<div
  style:min-height={patch.value || patch.error
    ? undefined
    : `${Math.min(file.added + file.removed, 100) * 1.5}rem`}
>
  <Await loaded={patch} retry={read}>
    {#snippet children(of)}
      <Hunks {of} {split} comment={(line) => comments.open(spotOf(file, line), turn)}>
        {#snippet below(line)}
          {const comment = $derived(line.sign !== '@' && comments.at(spotOf(file, line)))}
          {#if comment}<Comment
              {comment}
              {comments}
              label={split && `${comment.removed ? 'Removed line' : 'Line'} ${comment.line}`}
            />{/if}
        {/snippet}
      </Hunks>
    {/snippet}
  </Await>
</div>
