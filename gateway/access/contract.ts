// The web app shares these types, so nothing here may import from Node.

/** A browser or a script's token that is signed in. */
export interface Device {
  id: string
  /** Such as `Safari on iPhone`, by the browser's own account. */
  name: string
  createdAt: number
  /** To within a few minutes. */
  seenAt: number
}

/** A browser that shows a code, as the owner who typed that code sees it. */
export interface Applicant {
  /** What the owner confirms. */
  id: string
  name: string
  address: string
}

/** What a browser learns of its own pairing. With no code, its last has expired. */
export interface PairingState {
  signedIn: boolean
  code?: string
  leftMs?: number
}
