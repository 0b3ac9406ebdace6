<!-- @component The keys that a phone's keyboard lacks. -->
<script lang="ts">
  import ClipboardPaste from '@lucide/svelte/icons/clipboard-paste'
  import type { Arrow, Shell } from './shell.svelte.ts'

  const ARROWS: [label: string, sign: string, arrow: Arrow][] = [
    ['Left', '←', 'D'],
    ['Down', '↓', 'B'],
    ['Up', '↑', 'A'],
    ['Right', '→', 'C'],
  ]

  const { shell }: { shell: Shell } = $props()

  function toggleControl(): void {
    shell.focus()
    shell.control = !shell.control
  }
</script>

<!-- The focus stays in the terminal, or the phone's keyboard would close. -->
<!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
<div role="group" aria-label="Keys" onmousedown={(event) => event.preventDefault()}>
  <button class="button" onclick={() => shell.press('\x1b')}>Esc</button>
  <button class="button" onclick={() => shell.press('\t')}>Tab</button>
  <button
    class={['button', { primary: shell.control }]}
    aria-pressed={shell.control}
    onclick={toggleControl}
  >
    Ctrl
  </button>
  {#each ARROWS as [label, sign, arrow] (arrow)}
    <button class="button" aria-label={label} onclick={() => shell.pressArrow(arrow)}>
      {sign}
    </button>
  {/each}
  <!-- A browser keeps the clipboard from a page on plain HTTP, and asks before it gives it. -->
  {#if isSecureContext}
    <button class="button" aria-label="Paste" onclick={() => shell.paste().catch(() => undefined)}>
      <ClipboardPaste size={16} />
    </button>
  {/if}
</div>

<style>
  div {
    display: flex;
    gap: 0.25rem;
    padding: 0.375rem 0.375rem max(0.375rem, env(safe-area-inset-bottom));
    border-top: 1px solid var(--line);
    background: var(--sunken);
  }

  button {
    flex: 1;
    min-width: 0;
    padding: 0;
    font-size: var(--small);
  }
</style>
