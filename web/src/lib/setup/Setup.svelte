<!-- @component Takes a newcomer through the steps that the gateway and its plugins supply. -->
<script lang="ts">
  import { onMount } from 'svelte'
  import { api } from '../api.ts'
  import type { ShownStep } from '../gateway.ts'
  import { Loaded } from '../loaded.svelte.ts'
  import Page from '../page/Page.svelte'
  import { poll } from '../poll.svelte.ts'
  import NewChat from '../shell/NewChat.svelte'
  import { getOverview } from '../shell/overview.svelte.ts'
  import Failure from '../ui/Failure.svelte'
  import Step from './Step.svelte'

  const [BUSY_MS, QUIET_MS] = [1000, 5000]
  const overview = getOverview()
  const steps = new Loaded<ShownStep[]>()
  const states = $derived(steps.value?.map(({ state }) => state).join())
  const isWorking = $derived(steps.value?.some(({ state }) => state === 'working') ?? false)
  const ready = $derived(
    steps.value?.every(
      ({ group, optional, state }) => group !== 'agent' || optional || state === 'done',
    ),
  )
  const read = (): Promise<void> => steps.load(async () => (await api.steps()).steps)

  async function act(step: string, action: string, values: Record<string, string>): Promise<void> {
    steps.set((await api.setUp(step, action, values)).steps)
  }

  onMount(() => void read())
  // Much of what the steps wait for happens in another app.
  poll(read, BUSY_MS, () => isWorking)
  poll(read, QUIET_MS, () => !isWorking)

  $effect(() => {
    if (states) void overview.readStatus()
  })
</script>

<Page title="Set-up">
  {#snippet beside()}
    {#if ready}<NewChat label="Begin a chat" />{/if}
  {/snippet}
  <Failure of={steps} />
  {#each steps.value ?? [] as step (step.name)}
    <Step {step} act={(action, values) => act(step.name, action, values)} />
  {:else}
    {#if !steps.error}<p class="note">Looking at what is set up…</p>{/if}
  {/each}
</Page>
