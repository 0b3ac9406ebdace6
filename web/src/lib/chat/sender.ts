import { createContext } from 'svelte'

/** Sends a command to the chat on the page, leaving what is being typed alone. */
export const [getSender, setSender] = createContext<(command: string) => Promise<unknown>>()
