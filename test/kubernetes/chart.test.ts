import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { request } from 'undici'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { parse, parseAllDocuments } from 'yaml'
import manifest from '../../package.json' with { type: 'json' }
import { scratch, startGateway } from '../support/gateway.ts'
import { capability } from '../support/kit.ts'
import { freePort } from '../support/port.ts'
import { Cluster } from './cluster.ts'
import { DEPLOY, example } from './manual.ts'

const CHART = join(DEPLOY, 'chart')
const LEAST = { image: 'postern:1' }
const MOST = {
  ...parse(example('image')),
  imagePullSecrets: [{ name: 'pull' }],
  storage: { size: '50Gi', className: 'fast' },
  runtimeClassName: 'sandboxed',
  nodeSelector: { pool: 'agents' },
  tolerations: [{ key: 'agents', operator: 'Exists' }],
}

const cluster = new Cluster()
beforeAll(() => cluster.start())
afterAll(() => cluster.stop())

const helm = (verb, namespace, values) =>
  cluster.helm([verb, 'web', CHART, '-n', namespace, '-f', '-'], JSON.stringify(values))

/** By kind. */
async function render(values, namespace = 'team') {
  const objects = parseAllDocuments(await helm('template', namespace, values))
  return Object.fromEntries(objects.map((each) => [each.get('kind'), each.toJS()]))
}

function pathOf({ apiVersion, kind, metadata }) {
  const plural = kind.toLowerCase().replace(/y$/, 'ie').replace(/s$/, 'se') + 's'
  return `/api${apiVersion === 'v1' ? '' : 's'}/${apiVersion}/namespaces/${metadata.namespace}/${plural}`
}

const tryOut = (object) => cluster.call(pathOf(object), object, 'dryRun=All')
const stored = (object) => cluster.call(`${pathOf(object)}/${object.metadata.name}`)

/** As the StatefulSet's controller would ask for it. */
function podOf({ metadata, spec: { template } }) {
  return { apiVersion: 'v1', kind: 'Pod', metadata, spec: template.spec }
}

test('each object passes strict validation, with the fewest values and with the most', async () => {
  await cluster.namespace('strict', 'baseline')
  const [least, most] = [await render(LEAST, 'strict'), await render(MOST, 'strict')]
  const always = ['NetworkPolicy', 'PersistentVolumeClaim', 'Service', 'StatefulSet']
  expect(Object.keys(least)).toEqual(always)
  expect(Object.keys(most)).toEqual([...always, 'Ingress'])
  for (const object of [least, most].flatMap((each) => Object.values(each))) await tryOut(object)
  await expect(tryOut({ ...least.Service, spek: {} })).rejects.toThrow(/unknown field .*spek/)
  await cluster.helm(['lint', '--strict', CHART, '--set', 'image=postern:1'])
})

test('Pod Security admits the pod at the level baseline, and not at restricted', async () => {
  for (const level of ['baseline', 'restricted']) await cluster.namespace(level, level)
  const admit = async (level) => tryOut(podOf((await render(LEAST, level)).StatefulSet))
  const { spec } = await admit('baseline')
  await expect(admit('restricted')).rejects.toThrow(/403: .*violates PodSecurity.*runAsUser=0/)

  // This is after admission, which would have added a token's volume.
  const [{ volumeMounts, securityContext }] = spec.containers
  expect(volumeMounts).toEqual([{ name: 'state', mountPath: capability('volume@1').path }])
  expect(spec.securityContext).not.toHaveProperty('fsGroup')
  expect(spec.enableServiceLinks).toBe(false)
  // test/image tries these on the image.
  const compose = parse(readFileSync(join(DEPLOY, 'compose.yaml'), 'utf8')).services.postern
  expect(securityContext.capabilities).toEqual({ drop: ['ALL'], add: compose.cap_add })
  expect(`${spec.terminationGracePeriodSeconds}s`).toBe(compose.stop_grace_period)
})

test('it installs and upgrades, and its volume outlasts an uninstall', async () => {
  await cluster.namespace('team', 'baseline')
  const { StatefulSet, PersistentVolumeClaim, NetworkPolicy, Ingress } = await render(MOST)
  expect(await helm('install', 'team', LEAST)).toContain('exec web-0 -- postern greet')
  const { uid } = (await stored(PersistentVolumeClaim)).metadata
  expect((await stored(NetworkPolicy)).spec).not.toHaveProperty('ingress')

  await helm('upgrade', 'team', { ...MOST, storage: {} })
  expect((await stored(StatefulSet)).spec.template.spec.containers).toMatchObject([
    { image: MOST.image, envFrom: [{ secretRef: { name: MOST.secretName } }] },
  ])
  expect((await stored(NetworkPolicy)).spec.ingress).toMatchObject([
    { from: MOST.networkPolicy.from },
  ])
  expect((await stored(Ingress)).spec.rules).toMatchObject([{ host: MOST.ingress.host }])

  await cluster.helm(['uninstall', 'web', '-n', 'team'])
  await expect(stored(StatefulSet)).rejects.toThrow('404')
  await helm('install', 'team', LEAST)
  const { metadata } = await stored(PersistentVolumeClaim)
  expect([metadata.uid, metadata.deletionTimestamp]).toEqual([uid, undefined])
})

test('with the pod’s variables, a gateway passes the probes and answers to its names', async () => {
  const settings = {
    POSTERN_AGENT: 'kiro',
    POSTERN_ALLOWED_HOSTS: ['one.example', 'two.example'],
    POSTERN_DAY_CREDITS: 2_000_000,
    POSTERN_SPARE: false,
    POSTERN_PROJECTS: { site: { source: scratch(), check: 'echo "$(HOME) $$"' } },
  }
  const { StatefulSet } = await render({ ...MOST, settings })
  const [container] = StatefulSet.spec.template.spec.containers
  // As a kubelet reads them.
  const env = Object.fromEntries(
    container.env.map(({ name, value }) => [name, value.replaceAll('$$', () => '$')]),
  )
  expect(JSON.parse(env.POSTERN_PROJECTS)).toEqual(settings.POSTERN_PROJECTS)
  expect(env.POSTERN_DAY_CREDITS).toBe('2000000')
  const gateway = await startGateway({ env: { ...env, POSTERN_PORT: await freePort() } })
  const statusOf = async (path, host) => {
    const headers = { host, authorization: `Bearer ${gateway.token}` }
    const { statusCode, body } = await request(gateway.url + path, { headers })
    return body.dump().then(() => statusCode)
  }

  // Kiro is not signed in, as on any first start.
  expect(await statusOf('/readyz', '10.1.2.3:8080')).toBe(503)
  for (const probe of ['startupProbe', 'readinessProbe', 'livenessProbe'])
    expect(await statusOf(container[probe].httpGet.path, '10.1.2.3:8080')).toBe(200)
  const names = ['web', 'web.team.svc', 'web.team.svc.cluster.local', 'two.example', '10.1.2.3']
  for (const name of [...names, MOST.ingress.host])
    expect(await statusOf('/metrics', `${name}:8080`), name).toBe(200)
  expect(await statusOf('/metrics', 'web.other.svc')).toBe(403)
  expect((await gateway.cli('link')).stdout).toContain(`https://${MOST.ingress.host}/`)
})

test.for([
  [{ image: '' }, 'Set image'],
  [{ storge: {} }, 'storge'],
  [{ storage: { size: 30 } }, 'size'],
  [{ settings: { POSTERN_PORT: 80 } }, 'POSTERN_PORT cannot be changed'],
  [{ settings: { SLACK_BOT_TOKEN: 'xoxb-1' } }, 'SLACK_BOT_TOKEN is a secret'],
  [{ ingress: { host: 'a.example' } }, 'Name it in networkPolicy.from'],
])('%j is refused', async ([values, cause]) => {
  await expect(render(Object.assign({}, LEAST, values))).rejects.toThrow(cause)
})

test('the chart is for this version', () => {
  expect(parse(readFileSync(join(CHART, 'Chart.yaml'), 'utf8')).appVersion).toBe(manifest.version)
})
