import { coreSchema } from '../../gateway/settings/core.ts'
import { variableOf } from '../../gateway/settings/read.ts'
import { bundled } from '../../plugins/bundled.ts'

/** Every setting of the core and the bundled plugins. */
export const allSettings = [{ settings: coreSchema }, ...bundled].flatMap((section) =>
  Object.entries(section.settings.shape).map(([key, schema]) => ({
    key: [section.name, key].filter(Boolean).join('.'),
    variable: variableOf(section, key),
    byDefault: schema.parse(undefined),
  })),
)
