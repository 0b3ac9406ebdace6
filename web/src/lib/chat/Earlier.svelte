<!-- @component Asks for earlier items when it comes into view, or is pressed. -->
<script lang="ts">
  const { show }: { show: () => void } = $props()

  function whenSeen(button: HTMLElement): () => void {
    const observer = new IntersectionObserver((entries) => {
      if (entries.at(-1)?.isIntersecting) show()
    })
    observer.observe(button)
    return () => observer.disconnect()
  }
</script>

<button class="button quiet" onclick={show} {@attach whenSeen}>Show earlier messages</button>
