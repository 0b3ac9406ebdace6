<!-- @component Takes a newcomer through the steps that the gateway and its plugins supply. -->
<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left'
  import { onMount } from 'svelte'
  import NewChat from '../shell/NewChat.svelte'
  import { getOverview } from '../shell/overview.svelte.ts'
  import Notice from '../ui/Notice.svelte'
  import Step from './Step.svelte'
  import { Steps } from './steps.svelte.ts'

  const overview = getOverview()
  const steps = new Steps(() => void overview.readStatus())
  const ready = $derived(
    steps.all?.every(
      ({ group, optional, state }) => group !== 'agent' || optional || state === 'done',
    ),
  )
  onMount(() => steps.start())
</script>

<svelte:head><title>Set-up · Postern</title></svelte:head>

<div class="scroller">
  <div class="stack column">
    <header>
      <a class="button quiet icon narrow-only" href="/" aria-label="All chats">
        <ChevronLeft size={22} />
      </a>
      <h1>Set-up</h1>
      {#if ready}<NewChat label="Begin a chat" />{/if}
    </header>
    {#if steps.error}<Notice level="error" role="alert" text={steps.error} />{/if}
    {#each steps.all ?? [] as step (step.name)}
      <Step {step} act={(action, values) => steps.act(step.name, action, values)} />
    {:else}
      {#if !steps.error}<p class="note">Looking at what is set up…</p>{/if}
    {/each}
  </div>
</div>

<style>
  .scroller {
    height: 100%;
    overflow-y: auto;
  }

  .column {
    --gap: 0.875rem;
    max-width: 42rem;
    margin: auto;
    padding: 0.5rem 1rem 3rem;
  }

  header {
    display: flex;
    align-items: center;
    min-height: 3rem;
  }

  header a {
    margin-left: -0.75rem;
  }

  h1 {
    flex: 1;
    font: 600 1.625rem/1.2 var(--serif);
  }

  @media (width >= 56rem) {
    .column {
      padding-top: 2rem;
    }
  }
</style>
