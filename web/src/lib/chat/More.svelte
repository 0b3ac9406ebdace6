<!-- @component Asks for more items when it comes near the screen, or is pressed. -->
<script lang="ts">
  const { label, show }: { label: string; show: () => void } = $props()

  function whenNear(button: HTMLElement): () => void {
    const observer = new IntersectionObserver(
      (entries) => {
        if (entries.at(-1)?.isIntersecting) show()
      },
      { root: button.closest('[role=region]'), rootMargin: '100% 0px' },
    )
    observer.observe(button)
    return () => observer.disconnect()
  }
</script>

<button class="button quiet" onclick={show} {@attach whenNear}>{label}</button>

<style>
  /* It is replaced as the rows come, so the browser must hold the place by one of those. */
  button {
    overflow-anchor: none;
  }
</style>
