<script lang="ts">
  import { Action } from '../../action.svelte.ts'
  import { Loaded } from '../../loaded.svelte.ts'
  import Await from '../../page/Await.svelte'
  import Dialog from '../../ui/Dialog.svelte'
  import { closeAround } from '../../ui/press.ts'
  import Failure from '../../ui/Failure.svelte'
  import type { Git } from './git.svelte.ts'

  const { git, current, close }: { git: Git; current?: string | null; close: () => void } = $props()
  const [loaded, acting] = [new Loaded<{ branches: string[] }>(), new Action()]
  let name = $state('')

  const read = (): void => void loaded.load(() => git.get('branches'))
  const act = (work: () => Promise<unknown>): void => void acting.run(() => work().then(close))
  read()

  function create(event: SubmitEvent): void {
    event.preventDefault()
    act(() => git.post('switch', { branch: name.trim(), create: true }))
  }
</script>

<Dialog label="Branches" held={acting.busy} onclose={close}>
  <div class="stack all">
    <h2>Branches</h2>
    <form class="row" onsubmit={create}>
      <input
        aria-label="Branch"
        placeholder="Find or name a branch"
        autocapitalize="off"
        spellcheck="false"
        bind:value={name}
      />
      <button class="button" disabled={acting.busy || !name.trim()}>Create</button>
    </form>
    <Failure of={acting} />
    <Await {loaded} retry={read}>
      {#snippet children({ branches })}
        <ul>
          {#each branches
            .filter((each) => each.includes(name.trim()))
            .slice(0, 100) as branch, position (position)}
            <li class="row">
              <span class="mono">{branch}</span>
              {#if branch === current}
                <span class="note">current</span>
              {:else}
                <button
                  class="button quiet"
                  aria-label="Merge {branch}"
                  disabled={acting.busy}
                  onclick={() => act(() => git.merge(branch, false))}
                >
                  Merge
                </button>
                <button
                  class="button"
                  aria-label="Switch to {branch}"
                  disabled={acting.busy}
                  onclick={() => act(() => git.post('switch', { branch }))}
                >
                  Switch
                </button>
              {/if}
            </li>
          {/each}
        </ul>
      {/snippet}
    </Await>
    <button class="button quiet close" onclick={closeAround}>Close</button>
  </div>
</Dialog>

<style>
  .all {
    --gap: 0.875rem;
    padding: 1.25rem;
  }

  h2 {
    font: 600 1.25rem/1.25 var(--serif);
  }

  ul {
    max-height: 45dvh;
    padding: 0;
    overflow-y: auto;
  }

  .row {
    display: flex;
    align-items: center;
    gap: 0.375rem;
    min-height: calc(var(--target) + 0.375rem);
  }

  .row > :first-child {
    flex: 1;
  }

  .row .button {
    flex: none;
    padding-inline: 0.625rem;
  }

  .close {
    justify-self: end;
  }
</style>
