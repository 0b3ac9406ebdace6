import { useForge } from '../support/forges.ts'
import { forgeContract } from './contract.ts'
import { pullScenario } from './pulls.ts'

const forge = useForge('github')
forgeContract(forge)
pullScenario(forge)
