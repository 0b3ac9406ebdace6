import type { Child } from './contract.ts'
import { succeeded } from './spawner.ts'

/** Gives `sender` its input, and its output to `taker`. Throws unless both succeed. */
export async function pipe(sender: Child, input: string | Buffer, taker: Child): Promise<void> {
  sender.stdin.end(input)
  sender.stdout.pipe(taker.stdin)
  taker.stdout.resume()
  const taken = await taker.exited
  // Otherwise the sender would wait for ever on a reader that has gone.
  if (taken.code === 0) sender.stdout.unpipe().resume()
  else sender.stdout.destroy()
  const sent = await sender.exited
  // When one side fails the other usually does too, so report both.
  const code = taken.code === 0 ? sent.code : taken.code
  succeeded({ ...taken, code, stderr: sent.stderr + taken.stderr })
}
