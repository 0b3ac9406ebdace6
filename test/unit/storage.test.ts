import { statfsSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { Storage } from '../../gateway/workspace/storage.ts'

vi.mock('node:fs', { spy: true })

test('the warning begins when the volume is 80% full', () => {
  const storage = new Storage({ state: { path: '/state' } })
  const at = (free) => {
    vi.mocked(statfsSync).mockReturnValue({ blocks: 100, bfree: free, bavail: free, bsize: 1e8 })
    return storage.problem()
  }
  expect(at(21)).toBeUndefined()
  expect(at(20)).toMatch(/80% full, with 2\.0 GB left/)
})
