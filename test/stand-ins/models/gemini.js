// Gemini's generateContent, with the tools of Gemini CLI.
export const geminiApi = {
  path: /^\/v1beta\/models\/[\w.-]+:streamGenerateContent/,
  keyHeader: 'x-goog-api-key',
  tools: {
    run: (command) => ['run_shell_command', { command, description: 'Harmless' }],
    read: (path) => ['read_file', { file_path: path }],
    write: (path, content) => ['write_file', { file_path: path, content }],
    send: (path) => ['mcp_postern_send_file', { path }],
  },
  read({ contents, tools }) {
    const parts = contents.filter(({ role }) => role === 'user').flatMap((each) => each.parts)
    const result = parts.at(-1).functionResponse
    return {
      prompts: parts.map(({ text }) => text),
      result: result && { failed: result.response.error },
      hasTools: tools?.length,
    }
  },
  *events({ text, call: [name, args] = [] }) {
    const parts = [name ? { functionCall: { name, args } } : { text }]
    yield { candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] }
  },
}
