<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert'
  import Info from '@lucide/svelte/icons/info'
  import type { NoticeLevel } from '../gateway.ts'

  interface Props {
    level: NoticeLevel
    text: string
    role?: 'alert' | 'status'
  }

  const { level, text, role }: Props = $props()
  const Icon = $derived(level === 'info' ? Info : CircleAlert)
  /** An address that is alone on the last line. */
  const link = $derived(/\n(https?:\/\/\S+)$/.exec(text)?.[1] ?? '')
</script>

<p class={level} {role}>
  <Icon size={16} /><span class="verbatim">
    {text.slice(0, text.length - link.length)}{#if link}<a
        href={link}
        target="_blank"
        rel="noreferrer"
      >
        {link}
      </a>{/if}
  </span>
</p>

<style>
  p {
    display: flex;
    gap: 0.5rem;
    border-radius: 8px;
    color: var(--muted);
    font-size: 0.875rem;
    line-height: 1.25rem;
    text-align: left;
  }

  p :global(svg) {
    margin-top: 2px;
  }

  .warning,
  .error {
    padding: 0.5rem 0.75rem;
    background: var(--attention-soft);
    color: var(--attention);
  }

  .error {
    background: var(--danger-soft);
    color: var(--danger);
  }
</style>
