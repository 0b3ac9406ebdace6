<script lang="ts">
  import Panel from '../page/Panel.svelte'
  import SaveEdit from '../page/SaveEdit.svelte'
  import Editor from './Editor.svelte'
  import type { Rules } from './rules.ts'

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
  <SaveEdit edit={rules} noun="rules" done="Saved, and in force." faulty={!!rules.badLine} {save} />
</Panel>
