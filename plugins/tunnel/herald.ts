import type { Host } from '../../gateway/api.ts'

const FAILED = 'failed'

/** Tells the owners of a new address, and of a failure, once each, however often the gateway starts. */
export class Herald {
  private opened?: ReturnType<Host['database']>

  constructor(private readonly host: Host) {}

  async address(url: string, text: string): Promise<void> {
    const { qrPicture } = await import('./qr.ts')
    const content = qrPicture(url)
    this.tell(url, text, { name: 'postern-address.png', content })
  }

  failure(text: string): void {
    this.tell(FAILED, text)
  }

  /** Whoever starts a tunnel hears how that went, even if it is as before. */
  forget(): void {
    this.db.run('DELETE FROM told')
  }

  private tell(news: string, ...message: Parameters<Host['owners']['tell']>): void {
    if (this.host.signal.aborted || this.db.get('SELECT 1 FROM told WHERE news = ?', news)) return
    this.host.owners.tell(...message)
    this.db.run('REPLACE INTO told (id, news) VALUES (1, ?)', news)
  }

  private get db(): ReturnType<Host['database']> {
    const table = 'CREATE TABLE told (id INTEGER PRIMARY KEY, news TEXT NOT NULL) STRICT'
    return (this.opened ??= this.host.database([table]))
  }
}
