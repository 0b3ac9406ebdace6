/** A prompt that has the puppet call `show_widget` over MCP, and say the answer. */
export function showWidget(widget) {
  const params = { name: 'show_widget', arguments: widget }
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })
  return `say(await fetch(servers[0].url, {
    method: 'POST',
    headers: {
      authorization: servers[0].headers[0].value,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: atob('${btoa(body)}'),
  }).then((response) => response.text()))`
}
