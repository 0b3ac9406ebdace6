import { loadForgeKit } from '../../gateway/api.ts'

export const kit = await loadForgeKit()
export type ReposApi = InstanceType<typeof kit.ReposApi>
