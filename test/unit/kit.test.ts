import { existsSync, globSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Ajv } from 'ajv'
import formats from 'ajv-formats'
import { expect, test } from 'vitest'
import { inheritedVariables } from '../../gateway/workspace/programs.ts'
import { cloudflaredBuilds } from '../../plugins/tunnel/builds.ts'
import { ROOT } from '../support/gateway.ts'
import { capability, kit, kitText } from '../support/kit.ts'
import { allSettings } from '../support/settings.ts'
import { sharedFolder } from '../support/shared.ts'

const read = (...path) => readFileSync(join(...path), 'utf8')
const dockerfile = read(ROOT, 'Dockerfile')
const { install, startup } = capability('lifecycle@1')

test('kit.yaml is valid against Docker’s schemas', (context) => {
  const folder = sharedFolder('kit-schema', context)
  const ajv = formats(new Ajv({ strict: false }))
  const types = 'capabilities/com.docker.sandbox'
  for (const name of readdirSync(join(folder, types))) {
    ajv.addSchema(JSON.parse(read(folder, types, name)), `${types}/${name}`)
  }
  for (const absent of ['network-policy@2', 'usb-device@1', 'kit-registry@1', 'agent-sessions@1']) {
    ajv.addSchema({ not: {} }, `${types}/${absent}.schema.json`)
  }
  const validate = ajv.compile(JSON.parse(read(folder, 'kit.schema.json')))
  expect(validate(kit) || validate.errors).toBe(true)
  expect(validate({ ...kit, name: 'postern' })).toBe(false)
})

test('kit.yaml keeps the rules that the schemas cannot see', () => {
  expect(kitText.split('\n')[0]).toBe('# syntax=docker/sandbox-kit:3')
  expect(readdirSync(ROOT).filter((name) => /\.(ya?ml|dockerfile)$/.test(name))).toEqual([
    'kit.yaml',
  ])
  expect(existsSync(join(ROOT, kit.dockerfile)) && !kit.build && !kit.provides).toBe(true)
  expect(kit.version).toBe(JSON.parse(read(ROOT, 'package.json')).version)
  for (const [, name] of kitText.matchAll(/kit\.args\.(\w+)/g))
    expect(kit.args).toHaveProperty(name)

  // Each once, spelt as sbx spells it, and with a config only where it takes one.
  const declared = kit.capabilities.map(({ type, config }) => [type, config !== undefined])
  expect(declared).toEqual([
    ['com.docker.sandbox/sbx@1', false],
    ['com.docker.sandbox/long-running@1', false],
    ['com.docker.sandbox/port@1', true],
    ['com.docker.sandbox/volume@1', true],
    ['com.docker.sandbox/git-identity@1', false],
    ['com.docker.sandbox/network-policy@1', true],
    ['com.docker.sandbox/lifecycle@1', true],
  ])
  expect(capability('network-policy@1').runtime.allow.filter((host) => host.includes('*'))).toEqual(
    [],
  )
})

test('the volume is readied by root before the gateway starts in the background', () => {
  const summary = ({ command, user, background = false }) => [command.at(-1), user, background]
  expect(install.map(summary)).toEqual([['prepare', '0', false]])
  expect(startup.map(summary)).toEqual([
    ['prepare', '0', false],
    ['background', '0', true],
  ])
  expect(read(ROOT, 'scripts/image.sh')).toContain(`POSTERN_HOME:-${capability('volume@1').path}}`)
})

test('the gateway’s hook is given every variable that is read, and no other', () => {
  const read = [...allSettings.map(({ variable }) => variable), ...inheritedVariables]
  expect(new Set(startup.at(-1).env)).toEqual(new Set([...read, 'POSTERN_HOME', 'WORKSPACE_DIR']))
})

test('the allow list has each host that the code calls, and beyond those only Kiro’s, mise’s and the tunnels’', () => {
  const sources = globSync('{gateway,plugins}/**/*.ts', { cwd: ROOT }).map((file) =>
    read(ROOT, file),
  )
  const named = new Set(
    sources.flatMap((text) => text.match(/(?<=https:\/\/)[a-z][\w.-]*\.[a-z]+/g) ?? []),
  )
  // Links for the user to open, and the doctor's probes, which should be turned away.
  for (const host of ['t.me', 'api.slack.com', 'api.github.com', 'gitlab.com'])
    expect(named.delete(host)).toBe(true)
  // Whoever brings another agent opens the sandbox to its service.
  expect(named.delete('api.deepseek.com')).toBe(true)
  // mise knows its own.
  const mises =
    /^(api\.github\.com|release-assets\..+|.+\.(sigstore|jdx)\.dev|nodejs\.org|dl\.google\.com)$/
  // The tunnel programs know their own.
  const tunnels = /\.(trycloudflare|argotunnel|cftunnel|ngrok-agent)\.com(:\d+)?$/
  // Slack names its socket's host when it is asked for a connection.
  named.add('wss-primary.slack.com').add('wss-backup.slack.com')
  const policy = capability('network-policy@1')
  const allowed = policy.runtime.allow.map((entry) => entry.replace(/:443$/, ''))
  const kiros = /(^|\.)(kiro\.dev|amazonaws\.com|awsapps\.com)$/
  expect([...named].filter((host) => !allowed.includes(host))).toEqual([])
  expect(
    allowed.filter(
      (host) => !named.has(host) && ![kiros, tunnels, mises].some((own) => own.test(host)),
    ),
  ).toEqual([])
  expect(policy.install).toBeUndefined()
})

test('the image has the cloudflared that is fetched elsewhere', () => {
  const arg = (name) => new RegExp(`^ARG CLOUDFLARED_${name}=(.+)`, 'm').exec(dockerfile)[1]
  const build = (arch) => ({
    url: `${arg('URL')}/cloudflared-linux-${arch}`,
    sha256: arg(`SHA256_${arch.toUpperCase()}`),
  })
  expect(cloudflaredBuilds).toMatchObject({
    'linux-x64': build('amd64'),
    'linux-arm64': build('arm64'),
  })
})

test('the Dockerfile takes any base, and needs neither heredocs nor a Docker engine', () => {
  expect(dockerfile).toMatch(/^ARG BASE_IMAGE=/m)
  expect(dockerfile).not.toMatch(/<<|start-docker/)
  expect(dockerfile).toMatch(/^USER agent$[^]*^CMD \[\]$/m)
})
