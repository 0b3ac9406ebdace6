<script lang="ts">
  import ArrowUp from '@lucide/svelte/icons/arrow-up'
  import ListEnd from '@lucide/svelte/icons/list-end'
  import Paperclip from '@lucide/svelte/icons/paperclip'
  import Square from '@lucide/svelte/icons/square'
  import { flushSync, untrack } from 'svelte'
  import { afterNavigate } from '$app/navigation'
  import { Action } from '../action.svelte.ts'
  import type { Feed } from '../chat/feed.svelte.ts'
  import { getUnsent } from '../chat/unsent.svelte.ts'
  import { isComposing, isSubmit, touch } from '../keys.ts'
  import { offer } from '../shell/deeds.svelte.ts'
  import { getOverview } from '../shell/overview.svelte.ts'
  import Failure from '../ui/Failure.svelte'
  import { currentPanel } from '../workbench/place.ts'
  import AgentPicker from './AgentPicker.svelte'
  import type { Draft } from './draft.svelte.ts'
  import DropZone from './DropZone.svelte'
  import Files from './Files.svelte'
  import Menu from './Suggestions.svelte'
  import { Suggestions, type Suggestion } from './suggestions.svelte.ts'

  const props: { feed: Feed; draft: Draft; onsend: () => void } = $props()
  const { feed, draft } = untrack(() => props)
  const menu = $props.id()
  const [overview, unsent] = [getOverview(), getUnsent()]
  const { uploads } = draft
  const suggestions = new Suggestions(feed.id, draft, commands)
  const stopping = new Action()
  const isShell = $derived(draft.text.startsWith('!') && !draft.files.length)
  const hasWords = $derived(/\S/.test(isShell ? draft.text.slice(1) : draft.text))
  // Nothing leaves without a file that was meant to go with it.
  const ready = $derived((hasWords || draft.files.length > 0) && !uploads.all.length)
  let focused = $state(false)
  const isOpen = $derived(focused && suggestions.all.length > 0)
  let field: HTMLTextAreaElement
  let picker: HTMLInputElement

  // On a phone this would raise the keyboard over what one came to read.
  afterNavigate(() => {
    if (!touch.current && !currentPanel()) field.focus()
  })

  $effect(() => {
    field.style.height = ''
    if (draft.text) field.style.height = `${field.scrollHeight}px`
  })

  $effect(() => {
    const { word } = suggestions
    untrack(() => {
      void suggestions.look(word)
      if (word === '/') feed.meetAgent()
    })
  })

  offer(() => [
    { label: 'Attach files', run: () => picker.click() },
    { label: 'Go to the message box', keys: 'Shift+Escape', run: () => field.focus() },
    ...(feed.busy ? [{ label: 'Stop the turn', keys: 'Mod+.', run: stop }] : []),
  ])

  function commands(): Suggestion[] {
    const own = overview.status?.commands ?? []
    const agents = (feed.transcript?.commands ?? []).filter(
      ({ name }) => !own.some((command) => command.name === name),
    )
    const all = [
      ...own.map(({ name, usage, summary }) => ({ word: `/${name}`, usage, about: summary })),
      ...agents.map(({ name, description }) => ({ word: `/${name}`, about: description })),
    ]
    return [...new Map(all.map((each) => [each.word, each])).values()]
  }

  function send(event: Event, later = false): void {
    event.preventDefault()
    if (!ready) return
    const text = isShell ? `/sh ${draft.text.slice(1)}` : draft.text
    unsent.add({ chat: feed.id, text, files: draft.files, later })
    draft.clear()
    props.onsend()
    field.focus()
  }

  function stop(): Promise<void> {
    return stopping.run(() => unsent.sendNow(feed.id, '/stop'))
  }

  function onkeydown(event: KeyboardEvent): void {
    if (isComposing(event)) return
    const { text } = draft
    if (!event.shiftKey && suggestions.press(event.key)) {
      event.preventDefault()
      if (draft.text !== text) placeCaret()
    } else if (isSubmit(event)) send(event, event.altKey)
  }

  /** Chromium also sends a blur while Svelte takes the box away, when no state may be tracked. */
  function noteFocus(has: boolean): void {
    untrack(() => (focused = has))
  }

  function placeCaret(): void {
    const { caret } = suggestions
    flushSync()
    field.setSelectionRange(caret, caret)
  }

  function noteCaret(event: { currentTarget: HTMLTextAreaElement }): void {
    suggestions.caret = event.currentTarget.selectionEnd
  }

  function onpaste(event: ClipboardEvent): void {
    const { files = [], types = [] } = event.clipboardData ?? {}
    // Office programs put a picture of the text beside the text.
    if (!files.length || (types.includes('text/plain') && types.includes('text/html'))) return
    event.preventDefault()
    uploads.add(files)
  }

  function onpicked(): void {
    uploads.add(picker.files ?? [])
    picker.value = ''
  }
</script>

<DropZone ondrop={(files) => uploads.add(files)} />
<Failure of={suggestions} advice="The files cannot be listed." />
{#if feed.busy}
  <Failure of={stopping} advice="The turn may still be running." />
{/if}
<form onsubmit={send}>
  {#if isOpen}
    <Menu
      id={menu}
      {suggestions}
      take={(suggestion) => {
        suggestions.take(suggestion)
        placeCaret()
      }}
    />
  {/if}
  {#if draft.files.length || uploads.all.length}<Files files={draft.files} {uploads} />{/if}
  <textarea
    rows="1"
    class={{ shell: isShell }}
    aria-label="Message"
    aria-autocomplete="list"
    aria-controls={isOpen ? menu : undefined}
    aria-activedescendant={isOpen ? `${menu}-${suggestions.chosen}` : undefined}
    placeholder={feed.transcript?.turn ? 'Steer the agent…' : 'Message the agent, or type / @ !'}
    autocapitalize={isShell ? 'off' : undefined}
    spellcheck={!isShell}
    bind:this={field}
    onfocus={() => {
      noteFocus(true)
      feed.warm()
    }}
    onblur={() => noteFocus(false)}
    bind:value={draft.text}
    oninput={noteCaret}
    onselectionchange={noteCaret}
    {onkeydown}
    {onpaste}></textarea>
  <div class="tools">
    <input type="file" multiple hidden bind:this={picker} onchange={onpicked} />
    <button
      class="button quiet icon"
      type="button"
      aria-label="Attach files"
      title="Attach files"
      onclick={() => picker.click()}
    >
      <Paperclip size={18} />
    </button>
    <div class="picker">
      {#if isShell}
        <p class="note one-line" role="status">Runs in the workspace’s shell</p>
      {:else}
        <AgentPicker {feed} />
      {/if}
    </div>
    {#if feed.busy}
      <button class="button" type="button" onclick={stop}>
        <Square size={12} fill="currentColor" />Stop
      </button>
    {/if}
    {#if feed.transcript?.turn && ready && !isShell}
      <button
        class="button icon"
        type="button"
        aria-label="Queue for after this turn"
        title="Queue for after this turn (Alt+Enter)"
        onclick={(event) => send(event, true)}
      >
        <ListEnd size={18} />
      </button>
    {/if}
    <button class="button primary icon" aria-label="Send" disabled={!ready}>
      <ArrowUp size={20} />
    </button>
  </div>
</form>

<style>
  form {
    position: relative;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    padding: 0.4rem;
    border: 1px solid var(--line);
    border-radius: 1rem;
    background: var(--raised);
    box-shadow: var(--shadow);
  }

  form:has(> textarea:focus) {
    border-color: var(--accent);
  }

  textarea {
    max-height: 35dvh;
    padding: 0.4rem 0.6rem;
    border: 0;
    outline: 0;
    background: none;
    line-height: 1.5rem;
    resize: none;
  }

  .shell {
    font-family: var(--mono);
    font-variant-ligatures: none;
  }

  .tools {
    display: flex;
    align-items: center;
    gap: 0.375rem;
  }

  .picker {
    flex: 1;
    min-width: 0;
    margin-left: -0.375rem;
  }

  button {
    flex: none;
  }
</style>
