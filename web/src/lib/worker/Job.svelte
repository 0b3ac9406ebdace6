<script lang="ts">
  import { Action } from '../action.svelte.ts'
  import { counted, credits, dotted, duration } from '../format.ts'
  import Failure from '../ui/Failure.svelte'
  import Fold from '../ui/Fold.svelte'
  import { workerApi, type Job } from './api.ts'
  import { PHASES } from './labels.ts'

  const { job, changed }: { job: Job; changed: () => Promise<void> } = $props()
  const { title, repo, name, status, note, url, pull, chat, usage } = $derived(job)
  const spent = $derived(usage.reduce((sum, each) => sum + each.credits, 0))
  const turns = $derived(usage.reduce((sum, each) => sum + each.turns, 0))
  const acting = new Action()
  const retry = (): void => void acting.run(() => workerApi.retry(job.id).then(changed))
</script>

{#snippet outside(address: string | undefined, text: string)}
  {#if address && /^https?:/.test(address)}
    <a class="button" href={address} target="_blank" rel="noreferrer">{text}</a>
  {/if}
{/snippet}

<article class="stack" aria-label={title}>
  <div>
    <h3 class="verbatim">{title}</h3>
    <p class="note">{dotted(repo, name.replace('-', ' '), status)}</p>
    {#if note}<p class="verbatim">{note}</p>{/if}
  </div>
  <div class="cluster">
    {#if job.canRetry}
      <button class="button primary" disabled={acting.busy} onclick={retry}>Try again</button>
    {/if}
    {#if chat}<a class="button" href="/chats/{chat}">Chat</a>{/if}
    {@render outside(url, 'Issue')}
    {@render outside(pull?.url, `Pull request ${pull?.number}`)}
  </div>
  <Failure of={acting} />
  {#if turns}
    <Fold>
      {#snippet summary()}{dotted(counted(turns, 'turn'), spent > 0 && credits(spent))}{/snippet}
      {#each usage as each (each.phase + each.agent)}
        <p class="note">
          {PHASES[each.phase]}:
          {dotted(
            each.agent,
            counted(each.turns, 'turn'),
            duration(each.ms),
            credits(each.credits),
          )}
        </p>
      {/each}
    </Fold>
  {/if}
</article>

<style>
  article {
    --gap: 0.5rem;
    padding-top: 0.75rem;
    border-top: 1px solid var(--line);
    font-size: 0.9375rem;
  }

  h3 {
    font-size: inherit;
    font-weight: 600;
  }
</style>
