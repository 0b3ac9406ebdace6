import type { z } from 'zod'
import manifest from '../../package.json' with { type: 'json' }
import type { Chats } from '../chat/chats.ts'
import { messageOf, Refusal } from '../errors.ts'
import { bearerOf, type Route } from '../http/contract.ts'
import { digest, newSecret } from '../ids.ts'
import type { Registry } from '../plugin/registry.ts'
import type { Params } from './contract.ts'

const PATH = '/mcp'

/** Something that agents can do through the gateway. They ask before they call it, as for any tool. */
export interface AgentTool<Input extends z.ZodObject = z.ZodObject> {
  name: string
  description: string
  input: Input
  /** Whether sessions that start now should have it. */
  offered?(): boolean
  /** Returns what to tell the agent. So does an error's message. */
  run(input: z.infer<Input>, chat: string): Promise<string>
}

/** What lets one agent process reach the tools. */
export interface ToolAccess {
  /** For ACP's `mcpServers`. */
  server: Params
  revoke(): void
}

/** Serves agent tools over MCP. A credential is for one workspace's chat, and opens nothing else. */
export class ToolServer {
  private readonly workspaces = new Map<string, string>()

  constructor(
    private readonly tools: Registry<AgentTool>,
    private readonly chats: Chats,
    private readonly localUrl: () => string | undefined,
  ) {}

  offered(): AgentTool[] {
    return this.tools.all().filter((tool) => tool.offered?.() ?? true)
  }

  /** Nothing if there is nothing to reach. */
  grant(workspace: string): ToolAccess | undefined {
    const url = this.localUrl()
    if (!url || !this.offered().length) return undefined
    const secret = newSecret()
    this.workspaces.set(digest(secret), workspace)
    const headers = [{ name: 'Authorization', value: `Bearer ${secret}` }]
    return {
      server: { type: 'http', name: 'postern', url: url + PATH, headers },
      revoke: () => void this.workspaces.delete(digest(secret)),
    }
  }

  routes(): Route[] {
    const post: Route = {
      name: `POST ${PATH}`,
      serve: async ({ headers, body }) => {
        const workspace = this.workspaces.get(digest(bearerOf({ headers }) ?? ''))
        if (!workspace) throw new Refusal('unauthenticated', "This address is for a chat's agent.")
        const request = new Request(`http://localhost${PATH}`, {
          method: 'POST',
          headers: headers as Record<string, string>,
          body: JSON.stringify(body),
        })
        return this.answer(request, workspace)
      },
    }
    // The tools have nothing to say unasked.
    return [
      post,
      { name: `GET ${PATH}`, serve: (_, reply) => reply.code(405).header('allow', 'POST').send() },
    ]
  }

  private async answer(request: Request, workspace: string): Promise<Response> {
    const { createMcpHandler, McpServer } = await import('@modelcontextprotocol/server')
    const handler = createMcpHandler(() => {
      const server = new McpServer({ name: 'postern', version: manifest.version })
      for (const tool of this.offered()) {
        const { description, input: inputSchema } = tool
        server.registerTool(tool.name, { description, inputSchema }, (input) =>
          this.call(tool, input, workspace),
        )
      }
      return server
    })
    return handler.fetch(request)
  }

  private async call(
    tool: AgentTool,
    input: Record<string, unknown>,
    workspace: string,
  ): Promise<{ content: { type: 'text'; text: string }[]; isError?: boolean }> {
    try {
      return {
        content: [{ type: 'text', text: await tool.run(input, this.chats.inWorkspace(workspace)) }],
      }
    } catch (error) {
      return { content: [{ type: 'text', text: messageOf(error) }], isError: true }
    }
  }
}
