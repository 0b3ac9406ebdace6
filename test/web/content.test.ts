import { describe, expect } from 'vitest'
import {
  button,
  conversation,
  inChat,
  SCRIPTED as env,
  send,
  shows,
  SIZES,
  test,
} from '../support/browser.ts'

describe.for(SIZES)('%s', ([, size]) => {
  test('every part of a turn is shown, and hostile Markdown stays text', async ({ visit }) => {
    const { gateway, page } = await inChat(visit, size, { env })
    await send(page, 'Make uploads back off when they retry')
    await shows(page, 'Plan · 1 of 3 done')
    await shows(page, '✓ sends a file')
    const subagent = page.getByRole('group', { name: 'Subagent' })
    await expect.poll(() => subagent.innerText()).toMatch(/Find the callers.*sync job.*Search/s)
    expect(await subagent.innerText()).not.toContain('I will add a wait')
    expect(await page.getByText('The loop never waits.').count()).toBe(0)
    await button(page, 'Thinking').click()
    await shows(page, 'The loop never waits.')
    const line = page.getByText('Math.random()')
    expect(await line.evaluate((each) => each.scrollWidth - each.clientWidth)).toBe(0)
    await button(page, 'Allow').click()
    await shows(page, /^Done · .* · 0\.42 credits/)
    await shows(page, 'exit 1')
    await page.getByRole('cell', { name: '250 ms' }).waitFor()
    await page.getByText('12% context · 0.42 credits').waitFor()

    await send(page, '/pick')
    await page.getByRole('button', { name: 'In the code' }).click()
    await shows(page, 'chose “In the code”')
    await send(page, '/pick')
    await page.getByLabel('Your answer').fill('In both')
    await button(page, 'Answer').click()
    await shows(page, 'answered: In both')

    // The same gateway under another name is another origin.
    const outside = gateway.url.replace('127.0.0.1', 'localhost')
    const html = [
      '<script>document.title = "ran"</script>',
      `<img src="${outside.slice('http:'.length)}/a.png" onerror="document.title = 'ran'">`,
      '<pre><button class="button primary">Allow</button><style>* { color: red }</style>',
    ]
    const links = `![chart](${outside}/b.png) [a](javascript:alert(1)) [b](data:text/html,x) [c](/api/me) <javascript:alert(1)>`
    await send(page, [...html, links, 'The end.'].join('\n\n'))
    const answer = conversation(page).locator('.markdown', { hasText: 'The end.' })
    for (const each of html) expect(await answer.innerText()).toContain(each)
    expect(
      await answer.locator(':not(div, p)').evaluateAll((all) => all.map((each) => each.outerHTML)),
    ).toEqual([
      `<a href="${outside}/b.png" target="_blank" rel="noopener noreferrer">Image: chart</a>`,
    ])
  })

  test('a long chat opens at its end, and leaves a reader where they are', async ({ visit }) => {
    const { gateway, page, id } = await inChat(visit, size, { env })
    const chat = gateway.chat(id)
    await chat.ask('Read everything')
    await page.reload()
    await shows(page, 'Read file 2000.')
    const box = conversation(page)
    const gap = () => box.evaluate((each) => each.scrollHeight - each.scrollTop - each.clientHeight)
    await expect.poll(gap).toBeLessThan(2)
    expect(await box.getByRole('button').count()).toBeLessThan(100)

    const mark = box.getByText('Read file 1970.')
    while (!(await mark.count())) await box.evaluate((each) => each.scrollTo(0, 0))
    await mark.evaluate((each) => each.scrollIntoView({ block: 'center' }))
    const place = await mark.boundingBox()
    expect(place.y).toBeGreaterThan(0)
    expect(place.y).toBeLessThan(size.viewport.height)
    await chat.ask('Something new')
    await box.locator('.markdown', { hasText: 'Something new' }).waitFor({ state: 'attached' })
    expect((await mark.boundingBox()).y).toBeCloseTo(place.y, -1)
    await button(page, 'Latest').click()
    await chat.ask('Newer\n\nstill')
    await box.locator('.markdown', { hasText: 'still' }).waitFor()
    await expect.poll(gap).toBeLessThan(2)

    // More than stays drawn, so that rows are dropped on the way.
    await chat.ask('Read slowly')
    await shows(page, 'Slowly read 600.')
    await expect.poll(gap).toBeLessThan(2)
    expect(await box.locator('[data-seq]').count()).toBeLessThan(300)
  })
})
