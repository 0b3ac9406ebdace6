<script lang="ts">
  import NewChat from '../../lib/shell/NewChat.svelte'
  import Screen from '../../lib/ui/Screen.svelte'
</script>

<Screen title="Your chats">
  <p>Open one from the list, or begin another. Each has a workspace of its own.</p>
  <NewChat label="Begin a chat" />
  <a href="/setup">Set up projects and chat apps</a>
</Screen>
