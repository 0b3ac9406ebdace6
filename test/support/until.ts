const PATIENCE_MS = 45_000

/** Resolves with the first truthy result of `check`, which runs now and on each `change` event. */
export function until(emitter, check, what = String(check)) {
  return new Promise((resolve, reject) => {
    const error = new Error()
    const timer = setTimeout(() => {
      emitter.off('change', look)
      error.message = `Gave up waiting for ${typeof what === 'function' ? what() : what}`
      reject(error)
    }, PATIENCE_MS).unref()
    function look() {
      const result = check()
      if (!result) return
      clearTimeout(timer)
      emitter.off('change', look)
      resolve(result)
    }
    emitter.on('change', look)
    look()
  })
}
