/** The cookie is hidden from scripts, so a browser counts as signed in until the gateway objects. */
export const session = $state({ signedOut: false })
