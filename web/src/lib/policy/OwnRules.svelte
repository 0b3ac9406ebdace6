<script lang="ts">
  import Panel from '../page/Panel.svelte'
  import Failure from '../ui/Failure.svelte'
  import Notice from '../ui/Notice.svelte'
  import Editor from './Editor.svelte'
  import type { Rules } from './rules.svelte.ts'

  const { rules }: { rules: Rules } = $props()
  let editor: Editor

  async function save(): Promise<void> {
    await rules.save()
    if (rules.badLine) editor.goTo(rules.badLine)
  }
</script>

<Panel title="Your rules" about="In Cedar. They are checked when you save, and hold at once.">
  <Editor
    label="Your rules, in Cedar"
    placeholder="None yet. Add one above, or write it here."
    badLine={rules.badLine}
    bind:text={rules.text}
    bind:this={editor}
  />
  {#if rules.stale}
    <Notice
      level="warning"
      role="alert"
      text="Not saved: the rules were changed elsewhere while you edited. Your edit is kept above. This is how they stand now:"
    />
    <pre>{rules.book.value?.text}</pre>
  {/if}
  <div class={['stack', { pinned: rules.edited }]}>
    {#if !rules.stale || rules.badLine}
      <Failure of={rules.saving} />
    {/if}
    <div class="cluster">
      <button class="button primary" disabled={!rules.edited} onclick={save}>
        {rules.stale ? 'Save over them' : 'Save'}
      </button>
      {#if rules.edited}
        <button class="button quiet" onclick={() => rules.discard()}>Discard my edit</button>
      {/if}
      <span class="note" role="status">{rules.saved ? 'Saved, and in force.' : ''}</span>
    </div>
  </div>
</Panel>

<style>
  /* However long the rules, Save and its answer stay in view. */
  .pinned {
    position: sticky;
    bottom: 0;
    margin: -0.5rem -0.25rem;
    padding: 0.5rem 0.25rem;
    background: var(--raised);
  }
</style>
