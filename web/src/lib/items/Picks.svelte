<!-- @component Buttons that each send a command to the chat. -->
<script lang="ts">
  import { Action } from '../action.svelte.ts'
  import { getSender } from '../chat/context.ts'
  import type { Pick } from '../gateway.ts'
  import Choices from '../ui/Choices.svelte'
  import Failure from '../ui/Failure.svelte'

  const { picks }: { picks: Pick[] } = $props()
  const send = getSender()
  const picking = new Action()
</script>

{#if picks.length}
  <Choices choices={picks} choose={({ command }) => picking.run(() => send(command))} />
{/if}
<Failure of={picking} />
