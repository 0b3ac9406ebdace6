import { expect } from 'vitest'
import { button, newChat, openPage, send, shows, signIn, SIZES, test } from '../support/browser.ts'
import { startGateway } from '../support/gateway.ts'
import { startEdge } from '../support/tunnel.ts'

test.for(SIZES)('a browser pairs and chats through a tunnel: %s', async ([, size], { visit }) => {
  const edge = await startEdge()
  const gateway = await startGateway({ env: edge.env })
  const home = await signIn(await visit(gateway, size), gateway)
  await home.goto('/setup')
  const step = home.getByRole('region', { name: 'Tunnel' })
  await button(step.getByRole('listitem').filter({ hasText: 'quick tunnel' }), 'Start').click()
  await step.getByRole('img', { name: 'QR code of the link' }).waitFor()
  const url = await step.getByRole('link').getAttribute('href')
  expect(url).toBe('https://stand-in-1.trycloudflare.com')

  const far = { ...size, proxy: { server: edge.proxy }, ignoreHTTPSErrors: true }
  const away = await visit({ url }, far)
  const frames = []
  away.on('websocket', (socket) =>
    socket.on('framereceived', ({ payload }) => frames.push(`${socket.url()} ${payload}`)),
  )
  await away.goto('/')
  const code = await away.getByRole('status', { name: 'This browser’s code' }).innerText()
  await openPage(home, 'Devices')
  await home.getByLabel('Its code').fill(code)
  await button(home, 'Continue').click()
  await home.getByText('from 203.0.113.7, asks').waitFor()
  await button(home, 'Sign it in').click()

  const chat = gateway.chat(await newChat(away))
  expect(await away.context().cookies()).toMatchObject([{ secure: true, httpOnly: true }])
  await send(away, 'count 1')
  await chat.turnEnd(1)
  await chat.ask('hello')
  await shows(away, 'There is no model behind me')
  expect(frames).toContainEqual(expect.stringMatching(/^wss:\/\/stand-in-1\..*\/events.*hello/))

  await home.goto('/setup')
  home.once('dialog', (dialog) => dialog.accept())
  await button(step, 'Stop').click()
  await step.getByText('Start a tunnel').waitFor()
  await edge.latest.closed
})
