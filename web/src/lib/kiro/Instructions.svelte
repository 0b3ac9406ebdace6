<script lang="ts">
  import { onMount } from 'svelte'
  import { Action } from '../action.svelte.ts'
  import { isStatus } from '../api.ts'
  import { counted } from '../format.ts'
  import { Loaded } from '../loaded.svelte.ts'
  import Await from '../page/Await.svelte'
  import Panel from '../page/Panel.svelte'
  import { askIfUnsaved } from '../page/unsaved.ts'
  import Failure from '../ui/Failure.svelte'
  import Notice from '../ui/Notice.svelte'
  import { kiroApi, type Instructions } from './api.ts'
  import Lines from './Lines.svelte'

  const loaded = new Loaded<Instructions>()
  const saving = new Action()
  let text = $derived(loaded.value?.text ?? '')
  let outcome = $state<'saved' | 'stale'>()
  const edited = $derived(text.trim() !== (loaded.value?.text ?? ''))
  const read = (): void => void loaded.load(kiroApi.instructions)
  onMount(read)
  askIfUnsaved(() => edited, 'Your instructions are not saved. Leave them behind?')

  async function save(before: Instructions): Promise<void> {
    try {
      const saved = await kiroApi.instruct(text, outcome === 'stale' ? undefined : before.text)
      const typed = text
      loaded.value = { ...before, ...saved }
      // Typing may have gone on meanwhile.
      text = typed
      outcome = 'saved'
    } catch (error) {
      if (isStatus(error, 409)) outcome = 'stale'
      throw error
    }
  }
</script>

<div class="stack">
  <Await {loaded} retry={read}>
    {#snippet children(value)}
      <Panel title="Custom instructions" about="Kiro reads them in every chat, as a steering file.">
        <Lines
          label="What Kiro should always know"
          placeholder="Answer briefly. Run the tests before you say that something works."
          rows={8}
          prose
          bind:value={text}
        />
        <Failure of={saving} />
        <div class="cluster">
          <button
            class="button primary"
            disabled={!edited || saving.busy}
            onclick={() => saving.run(() => save(value))}
          >
            {outcome === 'stale' ? 'Save over them' : 'Save'}
          </button>
          <span class="note" role="status">
            {outcome === 'saved' && !edited ? 'Saved, for every chat.' : ''}
          </span>
        </div>
      </Panel>
      {#if value.own.length || value.problem}
        <Panel title="From your ~/.kiro" about="Every chat gets a copy. Yours is never changed.">
          <p>
            {value.own
              .map(({ folder, files }) => `${folder} (${counted(files, 'file')})`)
              .join(', ')}
          </p>
          {#if value.problem}<Notice level="warning" text={value.problem} />{/if}
        </Panel>
      {/if}
    {/snippet}
  </Await>
</div>

<style>
  .stack {
    --gap: 0.875rem;
  }
</style>
