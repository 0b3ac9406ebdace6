<script lang="ts">
  import { followChanges } from '../../changes/follow.svelte.ts'
  import { getFeed } from '../../chat/context.ts'
  import { Loaded } from '../../loaded.svelte.ts'
  import Await from '../../page/Await.svelte'
  import Field from '../../page/Field.svelte'
  import Panel from '../../page/Panel.svelte'
  import { poll } from '../../poll.svelte.ts'
  import Confirm from '../../ui/Confirm.svelte'
  import Fold from '../../ui/Fold.svelte'
  import { POLL_MS, type KiroApi, type Recipe, type Workflows } from './api.ts'
  import Row from './Row.svelte'
  import Run from './Run.svelte'

  const LATEST = 3
  const { api }: { api: KiroApi } = $props()
  const feed = getFeed()
  const loaded = new Loaded<Workflows>()
  let launching = $state<{ recipe: Recipe; values: Record<string, string> }>()

  const read = (): Promise<void> => loaded.load(api.workflows)
  const firstSentence = (text = ''): string | undefined => text.split(/(?<=\.)\s/, 1)[0]

  followChanges(() => api, read)
  poll(read, POLL_MS, () => feed.busy && !loaded.error)
</script>

<Await {loaded} retry={read}>
  {#snippet children({ recipes, runs })}
    {#if runs.length}
      <Panel title="Runs">
        {#each runs.slice(0, LATEST) as run (run.id)}<Run {api} {run} />{/each}
        {#if runs.length > LATEST}
          <Fold>
            {#snippet summary()}{runs.length - LATEST} earlier{/snippet}
            {#each runs.slice(LATEST) as run (run.id)}<Run {api} {run} />{/each}
          </Fold>
        {/if}
      </Panel>
    {/if}
    <Panel title="Recipes" about="A run is a turn of this chat, with its cards, budgets and undo.">
      {#each recipes as recipe, position (position)}
        <Row name={recipe.name} note={firstSentence(recipe.description)} problem={recipe.problem}>
          {#snippet buttons()}
            {#if !recipe.problem}
              <button class="button" onclick={() => (launching = { recipe, values: {} })}>
                Launch…
              </button>
            {/if}
          {/snippet}
        </Row>
      {/each}
    </Panel>
  {/snippet}
</Await>

{#if launching}
  {const { recipe, values } = $derived(launching)}
  <Confirm
    title="Launch {recipe.name}"
    submit="Launch"
    act={() => api.launch(recipe.name, values)}
    close={() => (launching = undefined)}
  >
    {#if recipe.description}<p class="note">{recipe.description}</p>{/if}
    {#each recipe.inputs as { name, required } (name)}
      <Field label={name} hint={required ? undefined : 'optional'}>
        <input bind:value={values[name]} {required} autocapitalize="off" />
      </Field>
    {/each}
  </Confirm>
{/if}
