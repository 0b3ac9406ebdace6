<script lang="ts">
  import { copy } from '../copy.ts'

  const SHOWN_MS = 1500
  const { text, label = 'Copy' }: { text: () => string; label?: string } = $props()
  let outcome = $state('')

  async function onclick(): Promise<void> {
    outcome = await copy(text()).then(
      () => 'Copied',
      () => 'Not copied: select the text instead',
    )
    setTimeout(() => (outcome = ''), SHOWN_MS)
  }
</script>

<button class="button quiet slight" aria-live="polite" {onclick}>{outcome || label}</button>
