<script lang="ts">
  import { untrack } from 'svelte'
  import { keep, kept } from '../../kept.ts'
  import type { Git } from './git.svelte.ts'

  const { git, locked, ready }: { git: Git; locked: boolean; ready: boolean } = $props()
  const name = untrack(() => `commit:${git.chat}`)
  let message = $state(kept<{ message: string }>(name)[0]?.[1].message ?? '')
  let drafting = $state(false)

  $effect(() => void keep(name, message ? { message } : undefined))

  /** What has been typed stays, above the draft. */
  async function draft(): Promise<void> {
    drafting = true
    await git.acting.run(async () => {
      const drafted = await git.post<{ message: string }>('draft')
      message = [message.trim(), drafted.message].filter(Boolean).join('\n\n')
    })
    drafting = false
  }

  function commit(event: SubmitEvent): void {
    event.preventDefault()
    void git.acting.run(async () => {
      const sent = message
      await git.post('commit', { message: sent })
      git.outcome = `Committed “${sent.trim().split('\n')[0]}”.`
      // Typing may have gone on meanwhile.
      if (message === sent) message = ''
    })
  }
</script>

<form class="stack" onsubmit={commit}>
  <textarea aria-label="Commit message" placeholder="Commit message" bind:value={message}
  ></textarea>
  <div class="cluster">
    <button class="button" type="button" disabled={locked || !ready} onclick={draft}>
      {drafting ? 'Drafting…' : 'Ask the agent for a draft'}
    </button>
    <button class="button primary" disabled={locked || !ready || !message.trim()}>Commit</button>
  </div>
</form>

<style>
  form {
    --gap: 0.5rem;
  }

  .cluster {
    justify-content: end;
  }
</style>
