import type { Socket } from 'node:net'

export interface OpenPort {
  port: number
  /** The command line of a process that listens there, by its own account. */
  program: string
}

/** The TCP ports on which one workspace's processes can be reached over loopback. */
export interface Ports {
  list(): Promise<OpenPort[]>
  /** Refuses unless it is the workspace that listens there, both before and after connecting. */
  connect(port: number): Promise<Socket>
}
