<!-- @component Takes a newcomer through the steps that the gateway and its plugins supply. -->
<script lang="ts">
  import { onMount } from 'svelte'
  import Page from '../page/Page.svelte'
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

<Page title="Set-up">
  {#snippet beside()}
    {#if ready}<NewChat label="Begin a chat" />{/if}
  {/snippet}
  {#if steps.error}<Notice level="error" role="alert" text={steps.error} />{/if}
  {#each steps.all ?? [] as step (step.name)}
    <Step {step} act={(action, values) => steps.act(step.name, action, values)} />
  {:else}
    {#if !steps.error}<p class="note">Looking at what is set up…</p>{/if}
  {/each}
</Page>
