<!-- @component A field for a path, a command or a name, which no keyboard may correct. -->
<script lang="ts">
  import Field from './Field.svelte'

  interface Props {
    label: string
    hint?: string
    placeholder: string
    value: string | undefined
  }

  let { label, hint, placeholder, value = $bindable() }: Props = $props()
</script>

<Field {label} {hint}>
  <input
    {placeholder}
    autocomplete="off"
    autocapitalize="off"
    autocorrect="off"
    spellcheck="false"
    bind:value
  />
</Field>
