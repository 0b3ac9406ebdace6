<!-- @component Turns this device's notices on and off, or says why it can have none. -->
<script lang="ts">
  import { onMount } from 'svelte'
  import { Action } from '../action.svelte.ts'
  import { Loaded } from '../loaded.svelte.ts'
  import Await from '../page/Await.svelte'
  import Panel from '../page/Panel.svelte'
  import Failure from '../ui/Failure.svelte'
  import Notice from '../ui/Notice.svelte'
  import {
    obstacle,
    readStanding,
    sendTest,
    turnOff,
    turnOn,
    wish,
    type Standing,
    type Wishes,
  } from './subscription.ts'

  const KINDS = [
    { kind: 'turns', label: 'A turn is finished' },
    { kind: 'checks', label: 'Checks pass or fail' },
  ] as const

  const loaded = new Loaded<Standing>()
  const changing = new Action()
  let why = $state(obstacle())
  let tested = $state(false)
  onMount(read)

  async function read(): Promise<void> {
    why = obstacle()
    if (!why) await loaded.load(readStanding)
  }

  /** No box is disabled meanwhile, which would lose the focus. */
  async function change(work: () => Promise<unknown>): Promise<void> {
    tested = false
    await changing.queue(work)
    // A reading would undo a tick that still waits its turn.
    if (!changing.busy) await read()
  }

  function choose(key: string, wishes: Wishes): void {
    loaded.set({ key, wishes })
    void change(() => wish(wishes))
  }
</script>

<!-- The permission may have been changed in the device's settings meanwhile. -->
<svelte:window onfocus={read} />

<Panel
  title="Notices"
  about="This device can tell you when a chat needs you, unless you are looking at it."
>
  {#if why}
    <Notice level="warning" text={why} />
  {:else}
    <Await {loaded} retry={read}>
      {#snippet children({ key, wishes })}
        {#if wishes}
          <div>
            <label>
              <input type="checkbox" checked disabled />
              A card waits <span class="note">Always</span>
            </label>
            {#each KINDS as { kind, label } (kind)}
              <label>
                <input
                  type="checkbox"
                  bind:checked={() => wishes[kind], (on) => choose(key, { ...wishes, [kind]: on })}
                />
                {label}
              </label>
            {/each}
          </div>
          <div class="cluster">
            <button
              class="button"
              onclick={() => change(() => sendTest().then(() => (tested = true)))}
            >
              Send a test
            </button>
            <button class="button quiet" onclick={() => change(turnOff)}>Turn off</button>
          </div>
        {:else}
          <div>
            <button
              class="button primary"
              disabled={changing.busy}
              onclick={() => change(() => turnOn(key))}
            >
              Turn on notices
            </button>
          </div>
        {/if}
      {/snippet}
    </Await>
    <Failure of={changing} />
    {#if tested}
      <Notice
        level="info"
        role="status"
        text="Sent. If nothing shows, check that the device lets this browser show notices, and is not set to Do Not Disturb."
      />
    {/if}
  {/if}
</Panel>

<style>
  label {
    display: flex;
    align-items: center;
    gap: 0.65rem;
    min-height: var(--target);
    font-size: 0.9375rem;
  }

  input {
    width: 1.15rem;
    height: 1.15rem;
    accent-color: var(--accent);
  }
</style>
