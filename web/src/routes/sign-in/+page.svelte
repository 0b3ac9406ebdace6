<script lang="ts">
  import { untrack } from 'svelte'
  import { goto } from '$app/navigation'
  import { page } from '$app/state'
  import { api } from '../../lib/api.ts'
  import { isStatus, messageOf } from '../../lib/request.ts'
  import { session } from '../../lib/session.svelte.ts'
  import SignedOut from '../../lib/shell/SignedOut.svelte'
  import Screen from '../../lib/ui/Screen.svelte'

  let code = $state('')
  let failure = $state.raw<unknown>()
  let started = false
  // Only ever one of our own chats, so that a link cannot lead elsewhere.
  const next = /^\/chats\/\w+$/.exec(page.url.searchParams.get('next') ?? '')?.[0]

  // A second link that is pasted into this tab changes only the hash.
  $effect(() => {
    const given = page.url.hash.slice(1)
    if (given || !started) untrack(() => void signIn(given))
    started = true
  })

  async function signIn(given: string): Promise<void> {
    code = given
    failure = undefined
    await goto('/sign-in', { replace: true })
    try {
      // A spent link does no harm in a browser that is signed in already.
      await api.signIn(code).catch((error: unknown) => {
        if (!isStatus(error, 401)) throw error
        return api.me()
      })
      session.signedOut = false
      const { ready } = await api.status()
      await goto(next ?? (ready ? '/' : '/setup'), { replace: true })
    } catch (error) {
      failure = error
    }
  }
</script>

{#if isStatus(failure, 401)}
  <SignedOut title={code ? 'This link has been used or has expired' : undefined} />
{:else if failure}
  <Screen title="Could not sign in">
    <p role="alert">{messageOf(failure)}</p>
    <button class="button primary" onclick={() => signIn(code)}>Try again</button>
  </Screen>
{:else}
  <Screen title="Signing in…" />
{/if}
