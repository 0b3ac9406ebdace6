<!-- @component A text field with line numbers. An unseen copy of the text wraps alike and holds them. -->
<script lang="ts">
  interface Props {
    label: string
    text: string
    placeholder: string
    badLine?: number
  }

  let { label, text = $bindable(), placeholder, badLine }: Props = $props()
  const lines = $derived(text.split('\n'))
  let field: HTMLTextAreaElement
  let copy: HTMLElement

  /** Puts the caret at the start of a line, and that line in view. */
  export function goTo(line: number): void {
    const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0)
    field.focus({ preventScroll: true })
    field.setSelectionRange(start, start)
    copy.children[line - 1]?.scrollIntoView({ block: 'center' })
  }
</script>

<div class="mono editor">
  <div class="copy" aria-hidden="true" bind:this={copy}>
    {#each lines as line, position (position)}
      <div class={{ bad: position + 1 === badLine }} data-line={position + 1}>{line || ' '}</div>
    {/each}
  </div>
  <textarea
    aria-label={label}
    aria-invalid={badLine !== undefined}
    {placeholder}
    autocapitalize="off"
    spellcheck="false"
    bind:this={field}
    bind:value={text}></textarea>
</div>

<style>
  .editor {
    --gutter: 4ch;
    position: relative;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--sunken);
    tab-size: 2;
  }

  /* Any smaller, and iOS zooms in. */
  @supports (-webkit-touch-callout: none) {
    .editor {
      font-size: 1rem;
    }
  }

  .copy {
    min-height: 9rem;
    padding-block: 0.6rem;
    color: transparent;
  }

  .copy div,
  textarea {
    padding-inline: calc(var(--gutter) + 1.5ch) 0.5rem;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  .copy div::before {
    content: attr(data-line);
    position: absolute;
    left: 0;
    width: var(--gutter);
    color: var(--muted);
    text-align: right;
    white-space: nowrap;
  }

  .bad {
    background: var(--danger-soft);
    box-shadow: inset 2px 0 var(--danger);
  }

  .copy .bad::before {
    color: var(--danger);
    font-weight: 700;
  }

  textarea {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    padding-block: 0.6rem;
    overflow: hidden;
    border: 0;
    border-radius: 7px;
    outline-offset: 0;
    background: none;
    resize: none;
  }
</style>
