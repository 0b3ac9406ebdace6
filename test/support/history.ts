// Long chats, written straight into a state folder before its gateway starts.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { Database } from '../../gateway/store/database.ts'
import { migrations } from '../../gateway/store/migrations.ts'

const OWNER = { id: 'browser:earlier', name: 'Owner (browser)' }
const AGENT = { id: 'agent', name: 'Agent' }

export function withDatabase(gateway, work) {
  mkdirSync(join(gateway.state, 'data'), { recursive: true, mode: 0o700 })
  const db = new Database(join(gateway.state, 'data/postern.db'), migrations)
  db.transaction(() => work(db))
  db.close()
}

/** Each turn is a prompt, and what the agent then did: pieces of text, or events. */
export function addChat(db, id, turns) {
  const sql = `INSERT INTO chats (id, title, agent, turns, createdAt, activeAt)
    VALUES (?1, ?1, 'demo', ?2, ?3, ?3)`
  db.run(sql, id, turns.length, Date.now())
  let seq = 0
  function add(author, turn, body) {
    const event = { seq: ++seq, at: Date.now(), author, turn, ...body }
    db.run('INSERT INTO events VALUES (?, ?, ?, ?)', id, seq, body.type, JSON.stringify(event))
  }
  for (const [index, [text, ...work]] of turns.entries()) {
    const turn = index + 1
    add(OWNER, null, { type: 'prompt', text })
    add(OWNER, turn, { type: 'prompt_state', prompt: seq, state: 'started' })
    add(OWNER, turn, { type: 'turn_start' })
    for (const each of work) add(AGENT, turn, each.type ? each : { type: 'text', text: each })
    add(AGENT, turn, { type: 'turn_end', outcome: 'done' })
  }
}
