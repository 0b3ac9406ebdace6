/** Whether a path is a folder, or lies in it. It goes by the text alone, and follows no link. */
export function isWithin(path: string, folder: string): boolean {
  return `${path}/`.startsWith(folder.endsWith('/') ? folder : `${folder}/`)
}
