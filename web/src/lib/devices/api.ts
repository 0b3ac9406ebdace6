import { request } from '../request.ts'
import type { Applicant, Device, PairingState } from '../gateway.ts'

export interface DeviceList {
  devices: Device[]
  /** The id of this one. */
  current: string
}

export const devicesApi = {
  pairing: (renew: boolean) => request<PairingState>('/api/pairing', { renew }),
  find: (code: string) => request<Applicant>('/api/pairing/find', { code }),
  confirm: (id: string) => request('/api/pairing/confirm', { id }),
  list: () => request<DeviceList>('/api/devices'),
  revoke: (id: string) =>
    request(`/api/devices/${encodeURIComponent(id)}`, undefined, { method: 'DELETE' }),
}
