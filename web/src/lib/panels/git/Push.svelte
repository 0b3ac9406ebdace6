<script lang="ts">
  import { untrack } from 'svelte'
  import Confirm from '../../ui/Confirm.svelte'
  import Notice from '../../ui/Notice.svelte'
  import type { Git, Status } from './git.svelte.ts'

  const { git, status, close }: { git: Git; status: Status; close: () => void } = $props()
  let branch = $state(untrack(() => status.branch ?? ''))

  async function push(): Promise<void> {
    await git.post('push', { branch: branch.trim() })
    git.outcome = `The project’s branch ${branch.trim()} has these commits.`
  }
</script>

<Confirm title="Push to the project" submit="Push" act={push} {close}>
  <input
    aria-label="The project’s branch"
    required
    autocapitalize="off"
    spellcheck="false"
    bind:value={branch}
  />
  <p class="note">This branch is made there, or moved forward. No checked-out file is touched.</p>
  {#if status.staged.count || status.unstaged.count}
    <Notice level="warning" text="What is not committed stays behind." />
  {/if}
</Confirm>
