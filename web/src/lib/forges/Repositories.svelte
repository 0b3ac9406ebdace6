<script lang="ts">
  import { onMount } from 'svelte'
  import { goto } from '$app/navigation'
  import { dotted } from '../format.ts'
  import { Loaded } from '../loaded.svelte.ts'
  import Await from '../page/Await.svelte'
  import Entry from '../page/Entry.svelte'
  import Field from '../page/Field.svelte'
  import { forgesApi, pageOf, type Holdings } from './api.ts'

  const SHOWN = 6

  const { forge }: { forge: string } = $props()
  const loaded = new Loaded<Holdings>()
  const read = (): void => void loaded.load(() => forgesApi.holdings(forge))
  let typed = $state('')
  const wanted = $derived(typed.trim())
  const found = $derived(
    (loaded.value?.repositories ?? [])
      .filter(({ path }) => path.toLowerCase().includes(wanted.toLowerCase()))
      .sort((a, b) => +!a.project - +!b.project),
  )
  onMount(read)

  function open(event: SubmitEvent): void {
    event.preventDefault()
    const path = wanted.includes('/') ? wanted : found[0]?.path
    if (wanted && path) void goto(pageOf({ forge, path }))
  }
</script>

<Await {loaded} retry={read}>
  {#snippet children({ login })}
    <p>Connected as <strong>{login}</strong>.</p>
    <form onsubmit={open}>
      <Field label="Find a repository" hint="or paste its address">
        <input type="search" bind:value={typed} autocapitalize="off" spellcheck="false" />
      </Field>
    </form>
    {#each found.slice(0, SHOWN) as { path, project, private: isPrivate } (path)}
      <Entry
        title={path}
        note={dotted(isPrivate ? 'Private' : 'Public', project && `the project ${project}`)}
      >
        <a class="button" href={pageOf({ forge, path })}>Open</a>
      </Entry>
    {:else}
      {#if wanted.includes('/')}
        <Entry title={wanted} note="Not among the latest">
          <a class="button" href={pageOf({ forge, path: wanted })}>Open</a>
        </Entry>
      {:else}
        <p class="note">None is found. Type a whole path, such as acme/site.</p>
      {/if}
    {/each}
    {#if found.length > SHOWN}<p class="note">And {found.length - SHOWN} more.</p>{/if}
  {/snippet}
</Await>
