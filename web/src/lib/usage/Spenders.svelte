<!-- @component Chats or people, the dearest first. -->
<script lang="ts">
  import { credits, dotted } from '../format.ts'
  import Panel from '../page/Panel.svelte'
  import FirstFew from '../ui/FirstFew.svelte'
  import Share from './Share.svelte'

  interface Props {
    title: string
    noun: string
    /** A chat has an `id`. */
    spenders: { name: string; credits: number; id?: string; context?: number | null }[]
  }

  const FIRST = 6
  const { title, noun, spenders }: Props = $props()
  const total = $derived(spenders.reduce((sum, spender) => sum + spender.credits, 0))
</script>

<Panel {title}>
  <FirstFew entries={spenders} few={FIRST} {noun}>
    {#snippet children(shown)}
      {#each shown as spender, position (position)}
        {const { name, id, context } = $derived(spender)}
        <Share
          share={spender.credits / total}
          figure={dotted(
            typeof context === 'number' && `${Math.round(context)}% context`,
            credits(spender.credits),
          )}
        >
          {#if id}<a href="/chats/{id}">{name}</a>{:else}{name}{/if}
        </Share>
      {:else}
        <p class="note">Nothing was spent in this span.</p>
      {/each}
    {/snippet}
  </FirstFew>
</Panel>
