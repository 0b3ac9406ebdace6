<script lang="ts" module>
  export type Kind = 'markdown' | 'html' | 'pdf' | 'picture'

  const KINDS: [Kind, RegExp][] = [
    ['markdown', /\.(md|markdown)$/i],
    ['html', /\.html?$/i],
    ['pdf', /\.pdf$/i],
    ['picture', /\.(png|jpe?g|gif|webp|avif|bmp|ico|svg)$/i],
  ]

  export function kindOf(path: string): Kind | undefined {
    return KINDS.find(([, pattern]) => pattern.test(path))?.[0]
  }
</script>

<script lang="ts">
  import { on } from 'svelte/events'
  import Markdown from '../../markdown/Markdown.svelte'
  import Lazy from '../../ui/Lazy.svelte'
  import type { Files } from './api.ts'
  import { fileLink } from '../../workbench/link.ts'
  import type { Opened } from './opened.svelte.ts'
  import { nameOf, parentOf, resolved } from './paths.ts'

  const { files, file, kind }: { files: Files; file: Opened; kind: Kind } = $props()
  const name = $derived(nameOf(file.path))
  // The version is there to make it another address once the file has changed.
  const url = $derived(
    files.url(kind === 'html' ? 'file/page' : 'file/bytes', {
      path: file.path,
      version: file.facts?.version ?? String(file.facts?.bytes),
    }),
  )
  let broken = $state('')

  /** A document's links start from its own folder, where a chat's start from the top. */
  function rebase({ target }: MouseEvent): void {
    const anchor = (target as Element).closest<HTMLAnchorElement>('a[data-path]')
    const path = anchor?.dataset.path
    if (anchor && path) anchor.href = fileLink(resolved(parentOf(file.path), path)) + anchor.hash
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div class="preview" role="region" aria-label="Preview" tabindex="0">
  {#if kind === 'markdown'}
    <article {@attach (article) => on(article, 'click', rebase)}>
      <Markdown text={file.text ?? ''} />
    </article>
  {:else}
    {#key url}
      {#if kind === 'html'}
        <iframe title={name} sandbox="allow-scripts" src={url}></iframe>
      {:else if kind === 'pdf'}
        <Lazy load={() => import('./Pdf.svelte')} props={{ url }} />
      {:else if broken === url}
        <p class="note">This picture cannot be shown.</p>
      {:else}
        <img alt={name} src={url} onerror={() => (broken = url)} />
      {/if}
    {/key}
  {/if}
</div>

<style>
  .preview {
    height: 100%;
    overflow: auto;
    outline-offset: -2px;
  }

  article,
  p {
    max-width: var(--column);
    margin-inline: auto;
    padding: 1rem;
  }

  iframe {
    display: block;
    width: 100%;
    height: 100%;
    border: 0;
    /* A page expects to be on white. */
    color-scheme: light;
    background: Canvas;
  }

  img {
    display: block;
    max-width: calc(100% - 2rem);
    margin: 1rem auto;
    background: repeating-conic-gradient(var(--hover) 0 25%, var(--raised) 0 50%) 0 0 / 1rem 1rem;
  }
</style>
