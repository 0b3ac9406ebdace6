// What owners have set for every chat: servers and instructions.
import type { Host, Params } from '../../../gateway/api.ts'
import { tablesOf, usedTables } from '../tables.ts'

export interface StoredServer {
  name: string
  /** Without one, this only switches a server of the user's own on or off. */
  entry?: Params
  disabled?: boolean
}

export function storedServers(host: Host): StoredServer[] {
  type Row = { name: string; entry: string | null; disabled: number | null }
  const rows = usedTables(host)?.all<Row>('SELECT * FROM servers ORDER BY name') ?? []
  return rows.map(({ name, entry, disabled }) => ({
    name,
    entry: entry === null ? undefined : (JSON.parse(entry) as Params),
    disabled: disabled === null ? undefined : disabled === 1,
  }))
}

/** All or none. Whether each is disabled is then as its entry says. */
export function storeServers(host: Host, entries: Iterable<[string, Params]>): void {
  const tables = tablesOf(host)
  tables.transaction(() => {
    for (const [name, entry] of entries) {
      tables.run('REPLACE INTO servers VALUES (?, ?, NULL)', name, JSON.stringify(entry))
    }
  })
}

export function storeDisabled(host: Host, name: string, disabled: boolean): void {
  const sql =
    'INSERT INTO servers VALUES (?, NULL, ?) ON CONFLICT DO UPDATE SET disabled = excluded.disabled'
  tablesOf(host).run(sql, name, Number(disabled))
}

export function dropServer(host: Host, name: string): void {
  tablesOf(host).run('DELETE FROM servers WHERE name = ?', name)
}

export function storedInstructions(host: Host): string {
  return usedTables(host)?.get<{ text: string }>('SELECT text FROM instructions')?.text ?? ''
}

export function storeInstructions(host: Host, text: string): void {
  tablesOf(host).run('REPLACE INTO instructions VALUES (1, ?)', text)
}
