import { createContext } from 'svelte'
import type { Feed } from './feed.svelte.ts'

/** Sends a command to the chat on the page, leaving what is being typed alone. */
export const [getSender, setSender] = createContext<(command: string) => Promise<unknown>>()

export const [getFeed, setFeed] = createContext<Feed>()
