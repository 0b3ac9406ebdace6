// The library ships no types. These are of the parts that are used here.
declare module 'web-push' {
  export function generateVAPIDKeys(): { publicKey: string; privateKey: string }
  export function getVapidHeaders(
    audience: string,
    subject: string,
    publicKey: string,
    privateKey: string,
    encoding: 'aes128gcm',
  ): { Authorization: string }
  export function encrypt(
    p256dh: string,
    auth: string,
    payload: string,
    encoding: 'aes128gcm',
  ): { cipherText: Buffer<ArrayBuffer> }
}
