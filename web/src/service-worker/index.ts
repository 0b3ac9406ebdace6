// A new build's worker takes over only once the old one's pages have closed, so their files stay.
import { self } from '$app/service-worker'
import {
  closeNotices,
  countNotices,
  openNotice,
  renew,
  showNotice,
  type Notice,
} from './notices.ts'
import { answer, dropOldFiles, keepShell } from './shell.ts'

self.addEventListener('install', (event) => event.waitUntil(keepShell()))
self.addEventListener('activate', (event) =>
  event.waitUntil(Promise.all([dropOldFiles(), self.clients.claim()])),
)
self.addEventListener('fetch', (event) => {
  const response = answer(event)
  if (response) event.respondWith(response)
})

self.addEventListener('push', (event) => event.waitUntil(showNotice(event.data?.json() as Notice)))
self.addEventListener('pushsubscriptionchange', (event) => event.waitUntil(renew(event)))
self.addEventListener('notificationclick', (event) =>
  event.waitUntil(openNotice(event.notification.tag)),
)
self.addEventListener('notificationclose', (event) => event.waitUntil(countNotices()))
// A page sends the path of the chat that is being looked at.
self.addEventListener('message', (event) => event.waitUntil(closeNotices(String(event.data))))
