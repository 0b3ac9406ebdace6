import { expect, onTestFinished } from 'vitest'
import { startKiroDownload } from '../stand-ins/kiro-download.js'
import { button, send, shows, signInLink, SIZES, test } from '../support/browser.ts'
import { startGateway } from '../support/gateway.ts'
import { answerCode } from '../support/kiro.ts'

test.for(SIZES)(
  'a newcomer is led through Kiro’s download and sign-in (%s)',
  async ([, size], { visit }) => {
    const download = await startKiroDownload({ fault: 'stalled' })
    onTestFinished(download.stop)
    const gateway = await startGateway({ env: { POSTERN_AGENT: 'kiro', ...download.env } })
    const page = await visit(gateway, size)
    await page.goto(await signInLink(gateway))
    const kiro = page.getByRole('region', { name: 'Kiro', exact: true })
    await kiro.getByRole('progressbar').waitFor()
    expect(page.url()).toBe(`${gateway.url}/setup`)
    download.resume()

    await button(kiro, 'Sign in with Builder ID').click()
    const code = await kiro.getByText(/^\w{4}-\w{4}$/).textContent()
    expect(await kiro.getByRole('link').getAttribute('href')).toContain(`user_code=${code}`)
    answerCode(gateway.userHome, code)
    await button(page.getByRole('main'), 'Begin a chat').click()
    await send(page, 'say Ready for work')
    await shows(page, /^Ready for work$/)
  },
)
