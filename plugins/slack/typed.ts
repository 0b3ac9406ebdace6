const ENTITIES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>' }

/** Undoes what Slack does to a message: it escapes three characters, and wraps names and links. */
export function asTyped(text: string, nameOf: (id: string) => string): string {
  return text
    .replace(/<([^<>|]+)(?:\|([^<>]*))?>/g, (_, target: string, label?: string) =>
      unwrap(target, label, nameOf),
    )
    .replace(/&(?:amp|lt|gt);/g, (entity) => ENTITIES[entity] ?? entity)
}

export function escape(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
}

export function mentionedIn(text: string): string[] {
  return [...text.matchAll(/<@(\w+)(?:\|[^<>]*)?>/g)].map(([, id = '']) => id)
}

function unwrap(target: string, label: string | undefined, nameOf: (id: string) => string): string {
  const id = target.slice(1)
  if (target.startsWith('@')) return `@${label || nameOf(id)}`
  if (target.startsWith('#')) return `#${label || id}`
  if (target.startsWith('!')) return label || `@${id}`
  if (!label) return target
  // Slack takes `main.py` for an address, and adds the scheme itself.
  const guessed = target === label || target.replace(/^(?:https?:\/\/|mailto:|tel:)/, '') === label
  return guessed ? label : `[${label}](${target})`
}
