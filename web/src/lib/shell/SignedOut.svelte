<script lang="ts">
  import Screen from '../ui/Screen.svelte'

  const { title = 'Sign in to Postern' }: { title?: string } = $props()
</script>

<main>
  <Screen {title}>
    <p>
      Run this where Postern is running, and open the one-time link that it prints in this browser.
    </p>
    <pre>postern link</pre>
    <p class="note">In a checkout, that is <code>./start.sh link</code>.</p>
  </Screen>
</main>

<style>
  main {
    height: 100%;
  }

  pre {
    padding-inline: 1.5rem;
    color: var(--ink);
    font-size: 1rem;
    user-select: all;
  }
</style>
