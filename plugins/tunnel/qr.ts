import { crc32, deflateSync } from 'node:zlib'
import { encode } from 'uqr'

/** So that a square of a one-bit picture is one byte wide. */
const SQUARE_PIXELS = 8
const SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex')

/** A QR code as a PNG file. */
export function qrPicture(text: string): Buffer {
  const { size, data } = encode(text, { border: 4 })
  const side = uint32(size * SQUARE_PIXELS)
  // Each line begins with its filter, which is none.
  const lines = data.flatMap((row) =>
    Array<Buffer>(SQUARE_PIXELS).fill(Buffer.from([0, ...row.map((dark) => (dark ? 0 : 255))])),
  )
  return Buffer.concat([
    SIGNATURE,
    chunk('IHDR', side, side, Buffer.from([1, 0, 0, 0, 0])),
    chunk('IDAT', deflateSync(Buffer.concat(lines))),
    chunk('IEND'),
  ])
}

function chunk(type: string, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat([Buffer.from(type), ...parts])
  return Buffer.concat([uint32(body.length - type.length), body, uint32(crc32(body))])
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4)
  bytes.writeUInt32BE(value)
  return bytes
}
