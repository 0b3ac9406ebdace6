<script lang="ts">
  import { untrack } from 'svelte'
  import { openPanel } from '../../workbench/place.ts'
  import { Editor } from './editor.ts'
  import type { Opened } from './opened.svelte.ts'
  import { nameOf } from './paths.ts'

  interface Props {
    file: Opened
    line: number
    /** The text to show the differences from. */
    original?: string
    /** How often a search has been asked for. */
    finds: number
  }

  const props: Props = $props()
  const { file, line, original, finds } = $derived(props)
  let editor = $state.raw<Editor>()

  function mount(host: HTMLElement): () => void {
    const made = new Editor(host, {
      name: nameOf(file.path),
      text: file.text ?? '',
      typed: (text) => file.type(text),
      chooseLine: (chosen) => void openPanel('files', { path: file.path }, `#L${chosen}`),
    })
    editor = made
    return () => made.destroy()
  }

  $effect(() => editor?.show(file.text ?? ''))
  $effect(() => editor?.compare(original))
  $effect(() => void (line && editor?.goTo(line)))
  $effect(() => void (finds && editor?.find()))
</script>

<div {@attach (host) => untrack(() => mount(host))}></div>

<style>
  div {
    --editor-size: var(--small);
    height: 100%;
    overflow-wrap: normal;
  }

  /* Any smaller, and iOS zooms in. */
  @media (pointer: coarse) {
    div {
      --editor-size: 1rem;
    }
  }
</style>
