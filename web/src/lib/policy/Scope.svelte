<!-- @component The project, place and role of a rule or a trial. -->
<script lang="ts">
  import { dotted } from '../format.ts'
  import type { RuleForm } from '../gateway.ts'
  import Field from '../page/Field.svelte'
  import Fold from '../ui/Fold.svelte'
  import Exact from '../page/Exact.svelte'

  interface Props {
    scope: Pick<RuleForm, 'project' | 'place' | 'role'>
    /** What a blank field means. */
    blank: string
  }

  let { scope = $bindable(), blank }: Props = $props()
</script>

<Fold>
  {#snippet summary()}
    {dotted(scope.project, scope.place, scope.role) || 'Project, place and role'}
  {/snippet}
  <div class="cluster">
    <Exact label="Project" placeholder={blank} bind:value={scope.project} />
    <Exact label="Place" hint="web, telegram:42" placeholder={blank} bind:value={scope.place} />
    <Field label="Role">
      <select bind:value={scope.role}>
        <option value={undefined}>{blank}</option>
        <option value="owner">Owner</option>
        <option value="approver">Approver</option>
        <option value="member">Member</option>
      </select>
    </Field>
  </div>
</Fold>
