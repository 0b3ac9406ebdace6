<!-- @component Takes files that are dropped anywhere on the page. -->
<script lang="ts">
  const props: { ondrop: (files: FileList) => void } = $props()
  let over = $state(false)

  function ondragover(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes('Files')) return
    event.preventDefault()
    over = true
  }

  function ondrop(event: DragEvent): void {
    over = false
    if (!event.dataTransfer?.files.length) return
    event.preventDefault()
    props.ondrop(event.dataTransfer.files)
  }
</script>

<svelte:window
  {ondragover}
  {ondrop}
  ondragleave={(event) => (over = !!event.relatedTarget && over)}
/>

{#if over}<p>Drop to attach</p>{/if}

<style>
  p {
    position: fixed;
    z-index: 1;
    inset: 0.75rem;
    display: grid;
    place-content: center;
    border: 2px dashed var(--accent);
    border-radius: 1rem;
    background: color-mix(in srgb, var(--page) 88%, transparent);
    font: 600 1.625rem var(--serif);
    pointer-events: none;
  }
</style>
