import { request } from '../request.ts'
import type { Decision, Grant, LoggedDecision, RuleBook, RuleForm, Trial } from '../gateway.ts'

export interface LogPage {
  decisions: LoggedDecision[]
  more: boolean
}

export const policyApi = {
  read: () => request<RuleBook>('/api/policy'),
  save: (text: string, was: string) =>
    request<RuleBook>('/api/policy', { text, was }, { method: 'PUT' }),
  add: (form: RuleForm) => request<{ rule: string }>('/api/policy/rules', filled(form)),
  test: (trial: Trial) =>
    request<Decision>('/api/policy/test', { ...filled(trial), subject: trial.subject }),
  log: (filter: { words: string; effect: string; before?: string }) =>
    request<LogPage>(`/api/policy/decisions?${new URLSearchParams(filled(filter)).toString()}`),
  grants: () => request<{ grants: Grant[] }>('/api/grants'),
  revoke: (id: string) =>
    request<{ grants: Grant[] }>(`/api/grants/${encodeURIComponent(id)}`, undefined, {
      method: 'DELETE',
    }),
}

/** A field that was left blank is left out. */
function filled(fields: object): Record<string, string> {
  const entries = Object.entries(fields) as [string, string | undefined][]
  return Object.fromEntries(
    entries.flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : [])),
  )
}
