<!-- @component A run of blocks. One that is the same object as before is not drawn again. -->
<script lang="ts">
  import Listing from './code/Listing.svelte'
  import Diagram from './diagram/Diagram.svelte'
  import { cells, inline } from './inline.ts'
  import type { Block } from './lex.ts'

  const props: { blocks: Block[] } = $props()

  const CLOSED = /\n\s*(```|~~~)[`~]*\s*$/
  const isLine = ({ type }: Block): boolean => type === 'text' || type === 'paragraph'
</script>

{@render flow(props.blocks)}

<!-- eslint-disable svelte/require-each-key -- A block is known by its position. -->
{#snippet flow(blocks: Block[])}
  {#each blocks as block}
    {#if block.type === 'paragraph' || block.type === 'text'}
      <p {@attach inline(block.tokens)}></p>
    {:else if block.type === 'heading'}
      <!-- All of one rank: an agent's levels know nothing of the page around them. -->
      <!-- svelte-ignore a11y_missing_content -->
      <h2
        class={{ minor: block.depth > 2 }}
        hidden={!block.text}
        {@attach inline(block.tokens)}
      ></h2>
    {:else if block.type === 'list'}
      <svelte:element
        this={block.ordered ? 'ol' : 'ul'}
        start={block.start === '' ? null : block.start}
      >
        {#each block.items as item}
          {const parts = $derived(item.tokens as Block[])}
          {#if parts.length === 1 && parts.every(isLine)}
            <li {@attach inline(parts)}></li>
          {:else}
            <li class={{ task: item.task }}>{@render flow(parts)}</li>
          {/if}
        {/each}
      </svelte:element>
    {:else if block.type === 'code'}
      {const language = $derived(/^[\w#+-]{0,20}/.exec(block.lang ?? '')?.[0] ?? '')}
      {#if language.toLowerCase() === 'mermaid' && CLOSED.test(block.raw)}
        <Diagram source={block.text} />
      {:else}
        <Listing label={language || 'Text'} text={block.text} {language} />
      {/if}
    {:else if block.type === 'table'}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <div class="table" role="group" aria-label="Table" tabindex="0">
        <table>
          <thead><tr {@attach cells(block.header)}></tr></thead>
          <tbody>
            {#each block.rows as row}<tr {@attach cells(row)}></tr>{/each}
          </tbody>
        </table>
      </div>
    {:else if block.type === 'blockquote'}
      <blockquote>{@render flow(block.tokens as Block[])}</blockquote>
    {:else if block.type === 'hr'}
      <hr />
    {:else if block.type === 'checkbox'}
      <span class="box" {@attach inline([block])}></span>
    {:else if block.type === 'maths'}
      <div class="formula" {@attach inline([block])}></div>
    {:else if block.type === 'unread'}
      <Listing label="Text" text={block.raw} problem={block.reason} />
    {/if}
  {/each}
{/snippet}
