<!-- @component The code of a browser that is not signed in. It goes on once an owner has confirmed. -->
<script lang="ts">
  import { onMount } from 'svelte'
  import { goto } from '$app/navigation'
  import { page } from '$app/state'
  import { Action } from '../action.svelte.ts'
  import type { PairingState } from '../gateway.ts'
  import { session } from '../session.svelte.ts'
  import Failure from '../ui/Failure.svelte'
  import { devicesApi } from './api.ts'

  const asking = new Action()
  let pairing = $state.raw<PairingState>()

  async function look(renew: boolean): Promise<void> {
    pairing = await devicesApi.pairing(renew)
    if (!pairing.signedIn) return
    session.signedOut = false
    if (page.url.pathname === '/sign-in') await goto('/', { replace: true })
  }

  function renew(): void {
    void asking.run(() => look(true))
  }

  onMount(() => {
    renew()
    // A look that fails, as when a phone changes networks, is followed by the next.
    const timer = setInterval(() => pairing?.code && look(false).catch(() => undefined), 1000)
    return () => clearInterval(timer)
  })
</script>

{#if pairing?.code}
  <p class="code" role="status" aria-label="This browser’s code">
    <span>{pairing.code.slice(0, 3)}</span>{pairing.code.slice(3)}
  </p>
  <p class="note" role="timer">Good for {Math.ceil((pairing.leftMs ?? 0) / 1000)} s</p>
  <p>
    Send the bot <code>/pair {pairing.code}</code> in private, or type the code under Devices in a
    browser that is signed in. Where Postern runs, use <code>postern pair {pairing.code}</code>.
  </p>
{:else if !asking.busy && (asking.error || (pairing && !pairing.signedIn))}
  <Failure of={asking} />
  {#if !asking.error}<p>The code has expired.</p>{/if}
  <button class="button primary" onclick={renew}>Get a new code</button>
{/if}

<style>
  .code {
    color: var(--ink);
    font-size: 2.75rem;
    font-variant-numeric: tabular-nums;
    font-weight: 600;
    letter-spacing: 0.06em;
    line-height: 1;
    user-select: all;
  }

  span {
    margin-right: 0.3em;
  }

  code {
    white-space: nowrap;
  }
</style>
