<!-- @component The lines and the names that have a text. -->
<script lang="ts">
  import { messageOf } from '../../request.ts'
  import { debounce } from '../../debounce.svelte.ts'
  import { counted } from '../../format.ts'
  import { revealName } from '../../gateway.ts'
  import { patternOf } from '../../highlight.ts'
  import Failure from '../../ui/Failure.svelte'
  import type { Files, Found } from './api.ts'
  import { fileLink } from '../../workbench/link.ts'
  import Similar from './Similar.svelte'

  const [PAUSE_MS, LEAD_CHARS] = [80, 12]
  const { files, text }: { files: Files; text: string } = $props()
  const options = $state({ path: '', include: '', exclude: '', regex: false, matchCase: false })
  let granted = $state<string[]>([])
  let found = $state.raw<Found[]>([])
  const asked = $derived({
    ...options,
    text,
    regex: String(options.regex),
    matchCase: String(options.matchCase),
  })
  let answered = $state.raw<object>()
  const busy = $derived(answered !== asked)
  const matches = $derived(found.filter((each) => 'path' in each))
  const error = $derived(found.find((each) => 'error' in each)?.error ?? '')
  const marked = $derived(new RegExp(`(${patternOf([text]).source})`, 'iu'))

  $effect(() => {
    files.list('').then(
      (top) => (granted = top.granted),
      () => undefined,
    )
  })

  debounce(() => asked, search, PAUSE_MS)

  /** A narrow list has room only for the start of a line. */
  function fromMatch(words: string): string {
    const start = words.search(marked) - LEAD_CHARS
    return start > 1 ? `…${words.slice(start).toWellFormed()}` : words
  }

  async function search(query: Record<string, string>, signal: AbortSignal): Promise<void> {
    const all: Found[] = []
    try {
      for await (const some of files.search(query, signal)) {
        all.push(...some)
        if (!signal.aborted) found = [...all]
      }
    } catch (failure) {
      all.push({ error: messageOf(failure) })
    }
    if (signal.aborted) return
    found = all
    answered = query
  }
</script>

<div class="stack options">
  {#if granted.length}
    <select aria-label="Where to search" bind:value={options.path}>
      <option value="">Workspace</option>
      {#each new Set(granted) as path (path)}<option>{path}</option>{/each}
    </select>
  {/if}
  <input
    aria-label="Include"
    placeholder="Include: src, *.ts"
    autocapitalize="off"
    bind:value={options.include}
  />
  <input
    aria-label="Exclude"
    placeholder="Exclude: *.test.ts"
    autocapitalize="off"
    bind:value={options.exclude}
  />
  <div class="cluster note">
    <label><input type="checkbox" bind:checked={options.matchCase} /> Match case</label>
    <label><input type="checkbox" bind:checked={options.regex} /> Regex</label>
  </div>
  <Failure of={{ error }} />
</div>
{#if !options.path}<Similar chat={files.chat} like={text} />{/if}
<p class="note" role="status">
  {#if busy}
    Searching…
  {:else if found.some((each) => 'more' in each)}
    The first {counted(matches.length, 'line')}. Narrow the search for others.
  {:else if !error}
    {counted(matches.length, 'line')} found
  {/if}
</p>
{#each Map.groupBy(matches, ({ path }) => path) as [path, lines] (path)}
  <div role="group" aria-label={path}>
    <p class="path">{revealName(path)}</p>
    {#each lines as { line, text: words }, position (position)}
      <a class="option" href={fileLink(path, line)}>
        <span class="note">{line}</span>
        <span class="mono one-line">
          {#each fromMatch(words).split(marked) as piece, at (at)}
            {#if at % 2}<mark>{piece}</mark>{:else}{piece}{/if}
          {/each}
        </span>
      </a>
    {/each}
  </div>
{/each}

<style>
  .options {
    --gap: 0.375rem;
    padding-bottom: 0.5rem;
  }

  label {
    padding: 0.25rem;
  }

  p {
    padding: 0.25rem 0.625rem;
  }

  .path {
    font-size: var(--small);
    font-weight: 600;
  }

  .option {
    min-height: calc(var(--target) - 0.5rem);
    padding-block: 0;
  }

  .option .note {
    flex: none;
  }

  mark {
    background: var(--attention-soft);
    color: var(--attention);
  }
</style>
