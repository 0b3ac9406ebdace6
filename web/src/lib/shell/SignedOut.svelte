<script lang="ts">
  import OwnCode from '../devices/OwnCode.svelte'
  import Screen from '../ui/Screen.svelte'

  const { title = 'Sign in to Postern' }: { title?: string } = $props()
</script>

<main>
  <Screen {title}>
    <OwnCode />
    <p class="note">
      Or run <code>postern link</code> there, and open its one-time link here. In a checkout, the
      command is <code>./start.sh</code>.
    </p>
  </Screen>
</main>

<style>
  main {
    height: 100%;
  }
</style>
