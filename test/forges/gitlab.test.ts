import { useForge } from '../support/forges.ts'
import { forgeContract } from './contract.ts'
import { pullScenario } from './pulls.ts'

const forge = useForge('gitlab')
forgeContract(forge)
pullScenario(forge)
