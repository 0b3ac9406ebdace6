<!-- @component A field of several lines. Unless it is for prose, no keyboard may correct it. -->
<script lang="ts">
  import Field from '../page/Field.svelte'

  interface Props {
    label: string
    hint?: string
    placeholder: string
    rows?: number
    prose?: boolean
    value: string
  }

  let { label, hint, placeholder, rows = 2, prose = false, value = $bindable() }: Props = $props()
</script>

<Field {label} {hint}>
  <textarea
    class={{ prose }}
    {placeholder}
    rows={Math.min(Math.max(rows, value.split('\n').length), 20)}
    autocomplete="off"
    autocapitalize={prose ? 'sentences' : 'off'}
    spellcheck={prose}
    bind:value></textarea>
</Field>

<style>
  textarea:not(.prose) {
    font-family: var(--mono);
  }
</style>
