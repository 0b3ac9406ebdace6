import { expect } from 'vitest'
import { button, send, shows, signIn, SIZES, test } from '../support/browser.ts'
import { scratch, startGateway } from '../support/gateway.ts'
import { startTelegram } from '../support/telegram.ts'

const step = (page, name) => page.getByRole('region', { name, exact: true })

test.for(SIZES)(
  'a project and a bot are set up from the page (%s)',
  async ([, size], { visit }) => {
    const telegram = await startTelegram({ mayRefuse: /^getMe: Unauthorized/ })
    const gateway = await startGateway({ env: { POSTERN_TELEGRAM_API_URL: telegram.url } })
    const page = await signIn(await visit(gateway, size), gateway)
    await page.getByRole('link', { name: 'Set-up', exact: true }).click()
    const [projects, bot] = [step(page, 'Projects'), step(page, 'Telegram')]

    await projects.getByLabel('Folder or git address').fill(`${scratch()}/<b>absent`)
    await button(projects, 'Add').click()
    await projects.getByRole('alert').getByText('<b>absent cannot be read').waitFor()
    await projects.getByLabel('Folder or git address').fill(scratch({ 'mine.txt': '' }))
    await projects.getByLabel('Name').fill('site')
    await button(projects, 'Add').click()
    await projects.getByText('New chats start from site.').waitFor()

    await bot.getByLabel('Bot token').fill(`${telegram.token}x`)
    await button(bot, 'Connect').click()
    await bot.getByRole('alert').getByText('does not know the bot token').waitFor()
    await bot.getByLabel('Bot token').fill(` ${telegram.token} `)
    await button(bot, 'Connect').click()
    await bot.getByRole('img', { name: 'QR code of the link' }).waitFor()
    const link = await bot.getByRole('link', { name: 'Open in Telegram' }).getAttribute('href')
    telegram.owner.say(`/start ${new URL(link).searchParams.get('start')}`)
    await bot.getByText('@postern_bot is listening.').waitFor()
    expect(await page.content()).not.toContain(telegram.token)

    await button(page.getByRole('main'), 'Begin a chat').click()
    await send(page, 'list')
    await shows(page, 'mine.txt')
  },
)
