<script lang="ts">
  import Field from '../page/Field.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import { forgesApi, type RepoName } from './api.ts'

  interface Props {
    repo: RepoName
    defaultBranch: string
    close: () => void
  }

  const { repo, defaultBranch, close }: Props = $props()
  const fields = $state({ branch: '', base: '', title: '', text: '' })
  const create = (): Promise<unknown> =>
    forgesApi.create(repo, { ...fields, base: fields.base.trim() || defaultBranch })
</script>

<Confirm title="New pull request" submit="Open it" act={create} {close}>
  <Field label="From the branch">
    <input bind:value={fields.branch} autocapitalize="off" required />
  </Field>
  <Field label="Into">
    <input bind:value={fields.base} autocapitalize="off" placeholder={defaultBranch} />
  </Field>
  <Field label="Title"><input bind:value={fields.title} maxlength="255" required /></Field>
  <Field label="Description"><textarea bind:value={fields.text} rows="5"></textarea></Field>
</Confirm>
