<!-- @component Git in the chat's workspace. -->
<script lang="ts">
  import GitBranch from '@lucide/svelte/icons/git-branch'
  import { untrack } from 'svelte'
  import { followChanges } from '../../changes/follow.svelte.ts'
  import Frame from '../../changes/Frame.svelte'
  import { getFeed } from '../../chat/context.ts'
  import Await from '../../page/Await.svelte'
  import Failure from '../../ui/Failure.svelte'
  import Fold from '../../ui/Fold.svelte'
  import Notice from '../../ui/Notice.svelte'
  import type { PanelProps } from '../../workbench/place.ts'
  import Branches from './Branches.svelte'
  import Commit from './Commit.svelte'
  import Files from './Files.svelte'
  import { Git } from './git.svelte.ts'
  import Log from './Log.svelte'
  import Operation from './Operation.svelte'
  import Pull from './Pull.svelte'
  import Push from './Push.svelte'

  const { chat, active }: PanelProps = $props()
  const feed = getFeed()
  const git = new Git(untrack(() => chat))
  const status = $derived(git.state.value?.status)
  const inTurn = $derived(feed.transcript?.turn !== undefined)
  const locked = $derived(inTurn || git.acting.busy)
  let dialog = $state<'branches' | 'pull' | 'push'>()

  const refresh = (): Promise<void> => git.refresh()
  const close = (): void => (dialog = undefined)
  followChanges(() => active, refresh)
</script>

<Frame {refresh}>
  {#snippet bar()}
    <div class="branch">
      {#if status}
        <button
          class="button"
          title="Branches"
          disabled={locked}
          onclick={() => (dialog = 'branches')}
        >
          <GitBranch size={16} />
          <span class="one-line">
            {status.branch ?? `No branch, at ${status.commit?.slice(0, 7)}`}
          </span>
        </button>
      {/if}
    </div>
    {#if git.state.value?.source === 'copy'}
      <button class="button" disabled={locked} onclick={() => (dialog = 'pull')}>Pull</button>
      <button class="button" disabled={locked} onclick={() => (dialog = 'push')}>Push</button>
    {/if}
  {/snippet}

  <Await loaded={git.state} retry={refresh}>
    {#snippet children({ source, status })}
      {#if !status}
        <Notice
          level="info"
          text="This chat’s project is a plain folder, or a folder inside a repository, so it has no git history here. Review shows what has changed, and /apply brings that to the project."
        />
      {:else}
        {#if source === 'direct'}
          <Notice level="warning" text="This is the project’s own repository, and no copy." />
        {/if}
        {#if status.operation}
          <Operation {git} {locked} name={status.operation} conflicts={status.conflicts.count} />
        {:else}
          <Commit {git} {locked} ready={status.staged.count > 0} />
        {/if}
        <Files {git} {locked} side="conflicts" listing={status.conflicts} />
        <Files {git} {locked} side="staged" listing={status.staged} />
        <Files {git} {locked} side="unstaged" listing={status.unstaged} />
        {#if !status.conflicts.count && !status.staged.count && !status.unstaged.count}
          <p class="note">Nothing has changed since the last commit.</p>
        {/if}
        {#if status.commit}
          <Fold>
            {#snippet summary()}Log{/snippet}
            {#key status.commit}<Log {git} />{/key}
          </Fold>
        {/if}
      {/if}
    {/snippet}
  </Await>

  {#snippet foot()}
    {#if git.acting.error || git.outcome || (inTurn && status)}
      <div class="stack foot">
        <Failure of={git.acting} />
        {#if inTurn}
          <Notice
            level="info"
            role="status"
            text="A turn is running. Until it ends, you can only look."
          />
        {:else if git.outcome}
          <Notice level="info" role="status" text={git.outcome} />
        {/if}
      </div>
    {/if}
  {/snippet}
</Frame>

{#if dialog === 'branches'}
  <Branches {git} current={status?.branch} {close} />
{:else if dialog === 'pull'}
  <Pull {git} current={status?.branch} {close} />
{:else if dialog === 'push' && status}
  <Push {git} {status} {close} />
{/if}

<style>
  .branch {
    display: flex;
    flex: 1;
    min-width: 0;
  }

  .button {
    padding-inline: 0.75rem;
    white-space: nowrap;
  }

  .branch .button {
    min-width: 0;
  }

  .foot {
    max-height: 30dvh;
    padding: 0.5rem 0.75rem max(0.5rem, env(safe-area-inset-bottom));
    overflow-y: auto;
    border-top: 1px solid var(--line);
  }
</style>
