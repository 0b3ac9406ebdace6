import DOMPurify from 'dompurify'
import 'temml/dist/Temml-Local.css'

/** Lets only MathML through, whatever Temml made of the TeX. */
export function sanitise(markup: string): DocumentFragment {
  // The content policy refuses a style in markup, and allows one that a script sets.
  const fragment = DOMPurify.sanitize(markup.replaceAll(' style="', ' data-style="'), {
    USE_PROFILES: { mathMl: true },
    // Temml numbers an equation with one.
    ADD_TAGS: ['span'],
    ADD_ATTR: ['class', 'form', 'linebreak'],
    FORBID_ATTR: ['href', 'id'],
    RETURN_DOM_FRAGMENT: true,
  })
  const math = document.importNode(fragment as DocumentFragment, true)
  for (const element of math.querySelectorAll<MathMLElement>('[data-style]')) {
    const { style = '' } = element.dataset
    if (!/url|image|\\/i.test(style)) element.style.cssText = style
  }
  return math
}
