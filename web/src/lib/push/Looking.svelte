<!-- @component Holds back a chat's notices, on every device, while someone looks at it here. -->
<script lang="ts">
  import { chatPath } from '../api.ts'

  const BEAT_MS = 5000
  /** A screen that has been left on is not being looked at. */
  const AWAY_MS = 3 * 60_000

  const { chat }: { chat: string } = $props()
  let socket: WebSocket | undefined
  let touchedAt = 0

  function beat(): void {
    if (document.hidden || Date.now() - touchedAt > AWAY_MS) return leave()
    if (!socket || socket.readyState > WebSocket.OPEN) arrive()
    else if (socket.readyState === WebSocket.OPEN) socket.send('')
  }

  function arrive(): void {
    socket = new WebSocket(`${chatPath(chat)}/looking`)
    // The service worker closes the chat's notices.
    navigator.serviceWorker?.controller?.postMessage(`/chats/${chat}`)
  }

  function leave(): void {
    socket?.close()
    socket = undefined
  }

  function touch(): void {
    touchedAt = Date.now()
    if (!socket || document.hidden) beat()
  }

  $effect(() => {
    void chat
    touch()
    const timer = setInterval(beat, BEAT_MS)
    return () => {
      clearInterval(timer)
      leave()
    }
  })
</script>

<svelte:document
  onvisibilitychange={touch}
  onpointerdown={touch}
  onpointermove={touch}
  onkeydown={touch}
  onwheel={touch}
/>
