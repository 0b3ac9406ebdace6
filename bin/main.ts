// Joins the gateway to the bundled plugins, so that neither has to import the other.
import { runCli } from '../gateway/cli/cli.ts'

await runCli(process.argv.slice(2), async () => (await import('../plugins/bundled.ts')).bundled)
