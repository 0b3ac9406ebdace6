<script lang="ts">
  import { Action } from '../../action.svelte.ts'
  import { dotted, moment } from '../../format.ts'
  import Failure from '../../ui/Failure.svelte'
  import Revealed from '../../ui/Revealed.svelte'
  import type { Git } from './git.svelte.ts'

  interface Page {
    commits: { id: string; at: number; author: string; message: string }[]
    more: boolean
  }

  const { git }: { git: Git } = $props()
  const reading = new Action()
  let log = $state.raw<Page>({ commits: [], more: true })

  function readMore(): void {
    void reading.run(async () => {
      const { commits, more } = await git.get<Page>('log', { skip: String(log.commits.length) })
      log = { commits: [...log.commits, ...commits], more }
    })
  }
  readMore()
</script>

<ol class="stack" aria-label="Commits">
  {#each log.commits as { id, at, author, message }, position (position)}
    {const [subject = '', body] = $derived(message.split(/\n+([^]*)/))}
    <li>
      <p><Revealed text={subject} /></p>
      {#if body}<p class="note verbatim"><Revealed text={body} /></p>{/if}
      <p class="note">{dotted(id.slice(0, 7), author, moment(at))}</p>
    </li>
  {/each}
</ol>
<Failure of={reading} />
{#if log.more}
  <div>
    <button class="button" disabled={reading.busy} onclick={readMore}>Show more commits</button>
  </div>
{/if}

<style>
  ol {
    padding: 0;
    list-style: none;
  }
</style>
