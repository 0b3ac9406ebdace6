import type { Route } from '../../gateway/api.ts'

/** The widget inherits it. Forms are let through the sandbox for their events, and go nowhere. */
const POLICY = [
  'sandbox allow-scripts allow-forms',
  "default-src 'none'",
  "script-src 'unsafe-inline'",
  "style-src 'unsafe-inline'",
  'img-src data: blob:',
  'media-src data: blob:',
  'font-src data:',
  "form-action 'none'",
  "base-uri 'none'",
  "frame-ancestors 'self'",
].join('; ')

const HEADERS = {
  'content-security-policy': POLICY,
  // That policy misses WebRTC. This covers it, in the browsers that know it.
  'connection-allowlist': '()',
  'x-dns-prefetch-control': 'off',
}

/** What comes before the agent's HTML. It is a convenience: the widget can undo any of it. */
const PRELUDE = `<!doctype html>
<meta charset="utf-8">
<meta name="color-scheme" content="light dark">
<style>body { margin: 12px; font: 15px/1.5 system-ui, sans-serif }</style>
<script>
  window.postern = { offer: (text) => parent.postMessage({ offer: String(text) }, '*') }
  delete window.RTCPeerConnection
  delete window.webkitRTCPeerConnection
  HTMLElement.prototype.focus = new Proxy(HTMLElement.prototype.focus, {
    apply: (...call) => void (document.hasFocus() && Reflect.apply(...call)),
  })
  new ResizeObserver(([{ target }]) => {
    const scrollbar = innerHeight - target.clientHeight
    parent.postMessage({ height: target.getBoundingClientRect().height + scrollbar }, '*')
  }).observe(document.documentElement)
</script>`

// No policy stops a page from sending itself to another address, but that of the page around it
// does. So the widget is in a frame within this one, which may frame no address at all.
// Asked over its port, this one also says whether a person has just touched the widget.
const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="color-scheme" content="light dark">
<title>Widget</title>
<style>iframe { position: fixed; inset: 0; width: 100%; height: 100%; border: 0 }</style>
<body>
<script>
  onmessage = ({ source, data: widget, ports: [port] }) => {
    if (source !== parent) return
    const frame = document.createElement('iframe')
    frame.sandbox = 'allow-scripts allow-forms'
    frame.title = widget.title
    frame.srcdoc = ${JSON.stringify(PRELUDE).replaceAll('<', '\\x3c')} + widget.html
    onmessage = ({ source, data }) => source === frame.contentWindow && port.postMessage({ said: data })
    port.onmessage = () => port.postMessage({ touched: navigator.userActivation.isActive })
    document.body.append(frame)
    port.postMessage({})
  }
</script>`

export const frameRoute: Route = {
  name: 'GET /api/widget-frame',
  summary: 'The sandboxed page in which the web app shows a widget',
  returns: 'text/html',
  handle: (_, reply) => reply.headers(HEADERS).type('text/html; charset=utf-8').send(PAGE),
}
