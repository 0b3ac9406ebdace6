// As much of GraphQL as a query with one root field needs. It refuses fields that it does not know.

/** `root` is the answer with all its fields. The query picks from that. */
export function answerQuery(query, root, errors) {
  const words = query
    .slice(query.indexOf('{') + 1)
    .replace(/\([^)]*\)/g, '')
    .replace(/\.\.\. on Comment \{(.*)\}/, '$1')
    .match(/\w+|[{}]/g)
  try {
    return { data: pick(root, selection(words)), errors }
  } catch ({ message }) {
    return { errors: [{ message }] }
  }
}

function selection(words) {
  const fields = {}
  while (words.length && words[0] !== '}') {
    const name = words.shift()
    fields[name] = words[0] === '{' && words.shift() && selection(words)
  }
  words.shift()
  return fields
}

function pick(value, fields) {
  if (!fields || value === null) return value
  if (Array.isArray(value)) return value.map((each) => pick(each, fields))
  return Object.fromEntries(
    Object.entries(fields).map(([name, inner]) => {
      if (!(name in value)) throw new Error(`Field '${name}' doesn't exist`)
      return [name, pick(value[name], inner)]
    }),
  )
}
