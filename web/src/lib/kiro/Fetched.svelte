<!-- @component The text of a prompt or a resource, which can become a new chat's first message. -->
<script lang="ts" module>
  import type { Prompt } from './api.ts'

  export interface Offer {
    title: string
    note: string
    fields: Prompt['arguments']
    fetch: (values: Record<string, string>) => Promise<{ text: string }>
  }
</script>

<script lang="ts">
  import { onMount } from 'svelte'
  import { goto } from '$app/navigation'
  import { api } from '../api.ts'
  import { draftOf } from '../composer/draft.svelte.ts'
  import { Loaded } from '../loaded.svelte.ts'
  import Field from '../page/Field.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import Failure from '../ui/Failure.svelte'

  const { offer, close }: { offer: Offer; close: () => void } = $props()
  const values = $state<Record<string, string>>({})
  const shown = new Loaded<{ text: string }>()

  function fetchText(): Promise<{ text: string }> {
    return offer.fetch(Object.fromEntries(Object.entries(values).filter(([, value]) => value)))
  }

  /** As a draft, so that the server's words are read before they are sent. */
  async function use(): Promise<void> {
    const { text } = shown.value ?? (await fetchText())
    const { id } = await api.newChat()
    draftOf(id).text = text
    await goto(`/chats/${id}`)
  }

  onMount(() => void (offer.fields.length || shown.load(fetchText)))
</script>

<Confirm title={offer.title} submit="Use in a new chat" act={use} {close}>
  <p class="note">{offer.note}</p>
  {#each offer.fields as { name, description, required }, position (position)}
    <Field label={name} hint={description ?? (required ? '' : 'Optional')}>
      <input {required} bind:value={values[name]} />
    </Field>
  {/each}
  <Failure of={shown} />
  {#if shown.value}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <pre class="verbatim" tabindex="0">{shown.value.text}</pre>
  {/if}
</Confirm>

<style>
  pre {
    max-height: 45dvh;
    overflow-y: auto;
  }
</style>
