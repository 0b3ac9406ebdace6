// The dialect alone, on a fake clock: long waits, and frames that the simulator would not send.
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { V3Dialect } from '../../plugins/kiro/v3/dialect.ts'

beforeEach(() => vi.useFakeTimers())
afterEach(() => vi.useRealTimers())

function promptedDialect() {
  const request = vi.fn(async () => ({}))
  const peer = {
    request,
    sessionId: () => 's',
    closed: new Promise(() => {}),
    emit() {},
    workspace: { folder: '/w' },
  }
  const dialect = new V3Dialect(peer, true)
  const [reply, failed] = [Promise.withResolvers(), vi.fn()]
  dialect.call('session/prompt', {}, () => reply.promise).catch(failed)
  const tell = (update, plain = []) =>
    dialect.translate('session/update', { sessionId: 's', update }, () => plain)
  const info = (kind) => tell({ sessionUpdate: 'session_info_update', _meta: { kiro: { kind } } })
  return { dialect, request, reply, failed, tell, info }
}

test('a minute of silence after a failed compaction ends the process', async () => {
  const { info, failed } = promptedDialect()
  info('summarization_failed')
  await vi.advanceTimersByTimeAsync(59_000)
  expect(failed).not.toHaveBeenCalled()
  await vi.advanceTimersByTimeAsync(1000)
  expect(failed.mock.calls).toMatchObject([[{ kind: 'gone' }]])
})

test('a turn that goes on after a failed compaction has no limit', async () => {
  const { info, tell, failed } = promptedDialect()
  info('summarization_failed')
  tell({ sessionUpdate: 'agent_message_chunk' }, [{ type: 'text', text: 'on' }])
  await vi.advanceTimersByTimeAsync(600_000)
  expect(failed).not.toHaveBeenCalled()
})

test('a cancel waits two seconds at most, and is repeated if the turn starts later', async () => {
  const { dialect, request, info } = promptedDialect()
  void dialect.call('session/cancel', {})
  await vi.advanceTimersByTimeAsync(1999)
  expect(request).toHaveBeenCalledTimes(0)
  await vi.advanceTimersByTimeAsync(1)
  expect(request).toHaveBeenCalledTimes(1)
  info('turn_start')
  await vi.advanceTimersByTimeAsync(0)
  expect(request).toHaveBeenCalledTimes(2)
})

test('a held cancel and a late dismissal do not reach the next turn', async () => {
  const { dialect, request, reply, info } = promptedDialect()
  void dialect.call('session/cancel', {})
  reply.resolve({})
  await vi.advanceTimersByTimeAsync(0)
  const asking = await dialect.call('session/prompt', {}, async () =>
    dialect.ask('_kiro/userInput', {}),
  )
  void dialect.call('session/prompt', {}, () => new Promise(() => {}))
  info('turn_start')
  expect(await asking.reply(undefined)).toEqual({ action: 'dismissed' })
  await vi.advanceTimersByTimeAsync(5000)
  expect(request).not.toHaveBeenCalled()
})

test('a review with nothing usable in it is still refused, not failed', () => {
  const params = { options: 7, _meta: { kiro: { type: 'turn_approval', files: [null, {}] } } }
  const { dialect } = promptedDialect()
  const asking = dialect.ask('session/request_permission', params)
  expect(asking.reply(undefined).outcome).toEqual({ outcome: 'selected', optionId: 'reject' })
})
