import { test } from 'vitest'
import { sh } from '../support/puppet.ts'
import { repositoryChat } from '../support/repository-chat.ts'
import { measure, timed } from './measure.ts'

const MS = { unit: 'ms', runs: 5 }

test('review and git on a large change', async () => {
  const files = Array.from({ length: 20_000 }, (_, n) => [`src/${n % 20}/${n}.ts`, `${n}\n`])
  const {
    chat,
    gateway,
    status,
    get,
    sh: outside,
  } = await repositoryChat(Object.fromEntries(files))
  await sh(chat, 'for file in src/1/*; do seq 50 >>$file; done; seq 50000 >long')
  const review = (rest) => gateway.json(`/api/chats/${chat.id}/review${rest}`)
  await measure('Review: listing 1,001 changed files of 20,000', MS, () => timed(() => review('')))
  const [{ after }] = (await review('')).files
  await measure('Review: a diff of 50,000 lines', MS, () =>
    timed(() => review(`/patch?after=${after}`)),
  )
  await measure('Git: the status of the same', MS, () => timed(status))
  await measure("Git: one file's diff", MS, () => timed(() => get('patch', { file: 'src/1/1.ts' })))
  outside('mkdir many; cd many; seq 100000 | xargs touch')
  await measure('Git: the status with 100,000 new files', MS, () => timed(status))
})
