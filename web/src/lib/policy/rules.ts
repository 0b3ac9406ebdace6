import type { RuleBook } from '../gateway.ts'
import { Edit } from '../page/edit.svelte.ts'
import { policyApi } from './api.ts'

export class Rules extends Edit<RuleBook> {
  constructor() {
    super(policyApi)
  }

  /** The line that the gateway objects to. */
  get badLine(): number | undefined {
    const complaint = this.edited ? this.saving.error : this.loaded.value?.problem
    return Number(/\bLine (\d+): /.exec(complaint ?? '')?.[1]) || undefined
  }
}
