// How scripts hand Kiro's files to Postern.

/** The most that a file of settings may hold. */
export const JSON_BYTES = 1024 * 1024

/**
 * A script that prints `$file` and then a NUL. It prints one byte over `bytes`, which shows that
 * there was more. A missing file is empty, and one that cannot be read is no valid JSON.
 */
export function printFile(bytes: number): string {
  return `
    if [ -f "$file" ]; then { head -c ${bytes + 1} "$file" || printf '?'; } | tr '\\0' '?'; fi
    printf '\\0'`
}
