<script lang="ts">
  import LogOut from '@lucide/svelte/icons/log-out'
  import Settings from '@lucide/svelte/icons/settings'
  import { Action } from '../action.svelte.ts'
  import { api } from '../api.ts'
  import { forget } from '../kept.ts'
  import { session } from '../session.svelte.ts'
  import Failure from '../ui/Failure.svelte'
  import { getOverview } from './overview.svelte.ts'

  const QUESTION =
    'Sign out? This deletes the drafts, unsent messages, unsaved file edits and review comments ' +
    'in this browser. You will need to pair it again to come back.'
  const overview = getOverview()
  const leaving = new Action()

  async function signOut(): Promise<void> {
    if (!confirm(QUESTION)) return
    await api.signOut()
    forget()
    session.signedOut = true
  }
</script>

<div class="stack foot">
  <Failure of={leaving} advice="You are still signed in." />
  <div class="row">
    <p class="note">
      {#if overview.status}
        <strong>{overview.status.agent}</strong>
        Confinement: {overview.status.confinement}
      {/if}
    </p>
    <a class="button quiet icon" href="/setup" aria-label="Set-up" title="Set-up">
      <Settings size={18} />
    </a>
    <button
      class="button quiet icon"
      aria-label="Sign out"
      title="Sign out"
      onclick={() => leaving.run(signOut)}
    >
      <LogOut size={18} />
    </button>
  </div>
</div>

<style>
  .foot {
    padding: 0.65rem 0.75rem max(0.65rem, env(safe-area-inset-bottom)) 1.25rem;
    border-top: 1px solid var(--line);
  }

  .row {
    display: flex;
    align-items: center;
  }

  p {
    flex: 1;
  }

  strong {
    display: block;
    color: var(--ink);
    font-weight: 550;
  }
</style>
