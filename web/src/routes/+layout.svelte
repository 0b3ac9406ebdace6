<script lang="ts">
  import { onMount, type Snippet } from 'svelte'
  import { goto } from '$app/navigation'
  import { navigating, updated } from '$app/state'
  import '../app.css'

  const { children }: { children: Snippet } = $props()

  /** A part that this page has never loaded is gone once there is a new build. */
  async function reloadIfOutdated(): Promise<void> {
    // SvelteKit sees to that itself on the way to another page.
    if (!navigating.to && (await updated.check())) location.reload()
  }

  onMount(() => {
    addEventListener('vite:preloadError', () => void reloadIfOutdated())
    // Plain HTTP has no worker. It starts only now, so as not to slow the first page down.
    const worker = navigator.serviceWorker as ServiceWorkerContainer | undefined
    worker?.register('/service-worker.js').catch(console.warn)
    // It sends the path of a notice that was pressed.
    worker?.addEventListener('message', ({ data }) => void goto(data))
  })
</script>

{@render children()}
