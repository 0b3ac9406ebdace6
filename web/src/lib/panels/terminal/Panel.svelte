<!-- @component A chat's terminals, and beside them the commands that its agent is running. -->
<script lang="ts">
  import Bot from '@lucide/svelte/icons/bot'
  import Plus from '@lucide/svelte/icons/plus'
  import X from '@lucide/svelte/icons/x'
  import { onMount } from 'svelte'
  import { page } from '$app/state'
  import { Action } from '../../action.svelte.ts'
  import { getFeed } from '../../chat/context.ts'
  import { Stream } from '../../stream.svelte.ts'
  import Failure from '../../ui/Failure.svelte'
  import Notice from '../../ui/Notice.svelte'
  import { isRepeat } from '../../ui/press.ts'
  import { openPanel, panelPath, type PanelProps } from '../../workbench/place.ts'
  import { reveal } from '../../workbench/reveal.ts'
  import { terminals, terminalsPath, type Tab } from './api.ts'
  import Command from './Command.svelte'
  import Screen from './Screen.svelte'

  const { chat, active }: PanelProps = $props()
  const feed = getFeed()
  const action = new Action()
  let tabs = $state.raw<Tab[]>()
  /** A terminal's id or a command's `seq`. It is kept while the address is another panel's. */
  let wanted = $state<string | null>(null)

  const stream = new Stream<{ terminals: Tab[] }>({
    path: () => terminals.list(chat).then(() => `${terminalsPath(chat)}/events`),
    receive: (frame) => (tabs = frame.terminals),
  })
  // One that is being looked at stays when it ends.
  const commands = $derived(
    feed.items
      .filter((item) => item.type === 'tool')
      .filter(
        ({ seq, tool }) => tool.command && (tool.status === 'in_progress' || `${seq}` === wanted),
      ),
  )
  const command = $derived(commands.find(({ seq }) => `${seq}` === wanted))
  const shown = $derived(
    command ? undefined : (tabs?.find(({ id }) => id === wanted) ?? tabs?.[0])?.id,
  )

  onMount(() => stream.start())

  $effect(() => {
    if (active) wanted = page.url.searchParams.get('tab')
  })

  function open(): Promise<void> {
    return action.run(async () => {
      const { id } = await terminals.open(chat)
      if (active) await openPanel('terminal', { tab: id })
    })
  }
</script>

<div class="panel">
  <div>
    <div class="bar">
      <nav aria-label="Terminals" data-sveltekit-reset="false">
        {#each tabs ?? [] as { id, number } (id)}
          <span
            class={['tab', { current: id === shown }]}
            {@attach active && id === shown && reveal}
          >
            <a href={panelPath('terminal', { tab: id })} aria-current={id === shown}>
              Shell {number}
            </a>
            {#if id === shown}
              <button
                class="button quiet icon"
                aria-label="Close shell {number}"
                onclick={(event) => isRepeat(event) || action.run(() => terminals.close(chat, id))}
              >
                <X size={14} />
              </button>
            {/if}
          </span>
        {/each}
        {#each commands as { seq, tool } (seq)}
          {const current = $derived(seq === command?.seq)}
          <span class={['tab', { current }]} {@attach active && current && reveal}>
            <a href={panelPath('terminal', { tab: `${seq}` })} aria-current={current}>
              <Bot size={14} /><span class="unseen">The agent runs</span>
              <span class="one-line">{tool.command}</span>
            </a>
          </span>
        {/each}
      </nav>
      <button
        class="button quiet icon"
        aria-label="New terminal"
        disabled={action.busy}
        onclick={open}
      >
        <Plus size={18} />
      </button>
    </div>
    <Failure of={action} />
  </div>
  {#if command}
    {#key command.seq}<Command tool={command.tool} />{/key}
  {:else if shown}
    {#key shown}<Screen path="{terminalsPath(chat)}/{shown}" {active} />{/key}
  {:else if stream.problem}
    <div class="empty"><Notice level="warning" role="status" text={stream.problem} /></div>
  {:else if tabs}
    <div class="empty">
      <p class="note">A shell in this chat’s workspace. It keeps running when you leave.</p>
      <button class="button primary" disabled={action.busy} onclick={open}>Open a terminal</button>
    </div>
  {/if}
</div>

<style>
  .panel {
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    height: 100%;
  }

  .bar {
    display: flex;
    padding: 0.25rem;
    border-bottom: 1px solid var(--line);
  }

  nav {
    display: flex;
    flex: 1;
    gap: 0.25rem;
    min-width: 0;
    overflow-x: auto;
  }

  .tab {
    position: relative;
    display: flex;
    flex: none;
    border-radius: var(--radius);
    color: var(--muted);
  }

  .current {
    background: var(--accent-soft);
    color: var(--ink);
  }

  a {
    display: flex;
    align-items: center;
    gap: 0.35rem;
    max-width: 12rem;
    padding-inline: 0.75rem;
    color: inherit;
    font-size: var(--small);
    text-decoration: none;
    outline-offset: -2px;
  }

  a:not(:last-child) {
    padding-right: 0;
  }

  .empty {
    display: grid;
    place-content: center;
    justify-items: center;
    gap: 0.75rem;
    padding: 1rem;
    text-align: center;
  }
</style>
