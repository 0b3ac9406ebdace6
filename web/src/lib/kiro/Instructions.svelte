<script lang="ts">
  import { onMount } from 'svelte'
  import { counted } from '../format.ts'
  import Await from '../page/Await.svelte'
  import { Edit } from '../page/edit.svelte.ts'
  import Panel from '../page/Panel.svelte'
  import SaveEdit from '../page/SaveEdit.svelte'
  import { askIfUnsaved } from '../page/unsaved.ts'
  import Notice from '../ui/Notice.svelte'
  import { kiroApi, type Instructions } from './api.ts'
  import Lines from './Lines.svelte'

  const edit: Edit<Instructions> = new Edit({
    read: kiroApi.instructions,
    save: async (text, was) => ({
      own: [],
      ...edit.loaded.value,
      ...(await kiroApi.instruct(text, was)),
    }),
  })
  onMount(() => void edit.read())
  askIfUnsaved(() => edit.edited, 'Your instructions are not saved. Leave them behind?')
</script>

<div class="stack">
  <Await loaded={edit.loaded} retry={() => edit.read()}>
    {#snippet children(value)}
      <Panel title="Custom instructions" about="Kiro reads them in every chat, as a steering file.">
        <Lines
          label="What Kiro should always know"
          placeholder="Answer briefly. Run the tests before you say that something works."
          rows={8}
          prose
          bind:value={edit.text}
        />
        <SaveEdit {edit} noun="instructions" done="Saved, for every chat." />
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
