<!-- @component One file's conflicts, to settle hunk by hunk or as a whole. -->
<script lang="ts">
  import { Loaded } from '../../loaded.svelte.ts'
  import Await from '../../page/Await.svelte'
  import Confirm from '../../ui/Confirm.svelte'
  import Revealed from '../../ui/Revealed.svelte'
  import type { Git } from './git.svelte.ts'

  interface Conflict {
    stamp: string
    has: { ours: boolean; theirs: boolean }
    whole?: keyof typeof WHY_WHOLE
    hunks: { line: number; above: string; ours: string; theirs: string; below: string }[]
  }

  const WHY_WHOLE = {
    deleted: 'Not both sides have this file.',
    binary: 'This file is not text, so one side is taken whole.',
    large: 'This file is over 5 MB, so one side is taken whole.',
    unclear:
      'Its conflict markers can be read in more than one way. Edit it, or take one side whole.',
    unmarked: 'This file has no conflict markers.',
  }
  const SIDES = ['ours', 'theirs'] as const
  const CHOICES = { ours: 'Ours', theirs: 'Theirs', both: 'Both' }

  const { git, locked, file }: { git: Git; locked: boolean; file: string } = $props()
  const loaded = new Loaded<{ conflict?: Conflict }>()
  const stamp = $derived(loaded.value?.conflict?.stamp)
  /** By stamp and hunk, so that none holds for a file that has changed. */
  const chosen = $state<Record<string, string | undefined>>({})
  const choices = $derived(
    loaded.value?.conflict?.hunks.map((_, place) => chosen[`${stamp} ${place}`]) ?? [],
  )
  const meanings = $derived(
    git.state.value?.status?.operation === 'rebase'
      ? { ours: 'the branch rebased onto', theirs: 'the commit being replayed' }
      : { ours: 'this branch', theirs: 'what is coming in' },
  )
  let taking = $state<'ours' | 'theirs'>()

  const read = (): void => void loaded.load(() => git.get('conflict', { file }))
  $effect(() => git.state.value && read())
</script>

{#snippet code(text: string)}
  <div class="mono verbatim"><Revealed {text} /></div>
{/snippet}

<div class="stack resolver">
  <Await {loaded} retry={read}>
    {#snippet children({ conflict })}
      {#if conflict}
        {#if conflict.whole}<p>{WHY_WHOLE[conflict.whole]}</p>{/if}
        {#each conflict.hunks as hunk, place (place)}
          <div class="stack hunk" role="group" aria-label="Conflict at line {hunk.line}">
            <div class="note">{@render code(hunk.above)}</div>
            {#each SIDES as side (side)}
              <div
                class={[
                  'side',
                  side,
                  { dropped: choices[place] && ![side, 'both'].includes(choices[place]) },
                ]}
              >
                <p class="note">
                  {CHOICES[side]}: {meanings[side]}{hunk[side] ? '' : ', with no lines here'}
                </p>
                {@render code(hunk[side])}
              </div>
            {/each}
            <div class="note">{@render code(hunk.below)}</div>
            <div class="cluster">
              {#each Object.entries(CHOICES) as [choice, label] (choice)}
                <button
                  class="button"
                  aria-pressed={choices[place] === choice}
                  onclick={() => (chosen[`${stamp} ${place}`] = choice)}
                >
                  {label}
                </button>
              {/each}
            </div>
          </div>
        {/each}
        <div class="cluster">
          {#if !conflict.whole}
            <button
              class="button primary"
              disabled={locked || choices.includes(undefined)}
              onclick={() => git.act('resolve', { file, stamp, take: choices })}
            >
              Resolve
            </button>
          {:else}
            {#each SIDES as side (side)}
              <button class="button" disabled={locked} onclick={() => (taking = side)}>
                {conflict.has[side] ? `Take ${side}` : `Delete it, as in ${side}`}
              </button>
            {/each}
            <button
              class="button"
              disabled={locked}
              onclick={() => git.act('resolve', { file, stamp, take: 'as-is' })}
            >
              Keep it as it is now
            </button>
          {/if}
        </div>
        {#if taking}
          <Confirm
            title={conflict.has[taking] ? `Take ${taking}?` : 'Delete this file?'}
            submit={conflict.has[taking] ? 'Replace the file' : 'Delete'}
            danger
            act={() => git.post('resolve', { file, stamp, take: taking })}
            close={() => (taking = undefined)}
          >
            <p>
              The file becomes as it is in {meanings[taking]}. Any edit since the conflict arose is
              lost.
            </p>
          </Confirm>
        {/if}
      {/if}
    {/snippet}
  </Await>
</div>

<style>
  .resolver {
    --gap: 0.75rem;
    padding: 0.75rem;
  }

  .hunk {
    --gap: 0.25rem;
    padding-bottom: 0.75rem;
    border-bottom: 1px solid var(--line);
    tab-size: 4;
  }

  .side {
    padding: 0.25rem 0.5rem;
    border-left: 3px solid var(--accent);
    background: var(--accent-soft);
  }

  .theirs {
    border-color: var(--attention);
    background: var(--attention-soft);
  }

  .dropped {
    border-color: var(--line);
    background: none;
    color: var(--muted);
  }

  .dropped .mono {
    text-decoration: line-through;
  }

  .hunk > .note {
    padding-left: calc(0.5rem + 3px);
  }

  .button[aria-pressed='true']:enabled {
    border-color: var(--accent);
    box-shadow: inset 0 0 0 1px var(--accent);
    color: var(--accent);
  }
</style>
