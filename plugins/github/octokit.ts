import { Octokit } from '@octokit/core'
import type { Send } from '../../gateway/api.ts'

const HEADERS = { accept: 'application/vnd.github+json', 'x-github-api-version': '2022-11-28' }

interface Answer {
  url: string
  status: number
  headers: object
  data: unknown
}

/** Octokit speaks for us. Its refusals are answers again, for the pacing that all forges share. */
export function throughOctokit(fetch: Send): Send {
  const octokit = new Octokit({ userAgent: 'postern', request: { fetch } })
  return async (url, { method, headers, body, redirect, signal }) => {
    try {
      const request = { redirect, signal, parseSuccessResponseBody: false }
      const options = { method, url, headers: { ...HEADERS, ...headers }, data: body, request }
      const answer: Answer = await octokit.request(options)
      return responseOf(answer, answer.data as ReadableStream)
    } catch (error) {
      const { response } = error as { response?: Answer }
      if (!response) throw error
      return responseOf(response, JSON.stringify(response.data))
    }
  }
}

function responseOf({ url, status, headers }: Answer, body: string | ReadableStream): Response {
  const isEmpty = [204, 205, 304].includes(status)
  const init = { status, headers: headers as Record<string, string> }
  return Object.defineProperty(new Response(isEmpty ? null : body, init), 'url', { value: url })
}
