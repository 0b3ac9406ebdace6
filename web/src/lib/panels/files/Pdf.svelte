<!-- @component A PDF, of which only the pages near the screen are drawn. Its scripts never run. -->
<script lang="ts">
  import {
    getDocument,
    GlobalWorkerOptions,
    type PDFDocumentProxy,
  } from 'pdfjs-dist/legacy/build/pdf.mjs'
  import PdfWorker from 'pdfjs-dist/legacy/build/pdf.worker.mjs?worker'
  import { onDestroy, untrack } from 'svelte'
  import { messageOf } from '../../request.ts'
  import { watchNear } from '../../near.ts'
  import Notice from '../../ui/Notice.svelte'

  const MOST_PIXELS = 2400
  const { url }: { url: string } = $props()
  const worker = (GlobalWorkerOptions.workerPort = new PdfWorker())
  // The worker may fetch nothing, and compile nothing.
  const task = getDocument({ url: untrack(() => url), useWasm: false, useWorkerFetch: false })
  onDestroy(() => void task.destroy().finally(() => worker.terminate()))

  async function draw(pdf: PDFDocumentProxy, number: number, sheet: HTMLElement): Promise<void> {
    const page = await pdf.getPage(number)
    const { width, height } = page.getViewport({ scale: 1 })
    const pixels = Math.min(MOST_PIXELS, Math.max(1200, sheet.clientWidth * devicePixelRatio))
    const viewport = page.getViewport({ scale: pixels / Math.max(width, height / 2) })
    const canvas = document.createElement('canvas')
    Object.assign(canvas, { width: viewport.width, height: viewport.height })
    await page.render({ canvas, viewport }).promise
    // For a screen reader.
    const { items } = await page.getTextContent()
    canvas.textContent = items.map((item) => ('str' in item ? item.str : '')).join(' ')
    sheet.style.aspectRatio = `${width} / ${height}`
    sheet.replaceChildren(canvas)
  }

  function watch(pdf: PDFDocumentProxy, number: number, sheet: HTMLElement): () => void {
    return watchNear(sheet, (isNear) => {
      if (!isNear) return sheet.replaceChildren()
      draw(pdf, number, sheet).catch(() => sheet.replaceChildren('This page cannot be drawn.'))
    })
  }
</script>

<div class="stack pages">
  {#await task.promise}
    <p class="note">Loading…</p>
  {:then pdf}
    {#each { length: pdf.numPages }, at (at)}
      <div
        role="group"
        aria-label="Page {at + 1}"
        {@attach (sheet) => watch(pdf, at + 1, sheet)}
      ></div>
    {/each}
  {:catch error}
    <Notice level="error" role="alert" text="This PDF cannot be shown: {messageOf(error)}" />
  {/await}
</div>

<style>
  .pages {
    max-width: 60rem;
    margin-inline: auto;
    padding: 0.75rem;
  }

  [role='group'] {
    aspect-ratio: 210 / 297;
    box-shadow: 0 0 0 1px var(--line);
  }

  .pages :global(canvas) {
    display: block;
    width: 100%;
  }
</style>
