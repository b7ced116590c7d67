// The elements of panel.html. Text is only ever put in through textContent.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} parent
 * @returns {T}
 */
export function find(selector, parent = document) {
  const element = parent.querySelector(selector);
  if (!element) throw new Error(`The page has no ${selector}.`);
  return /** @type {T} */ (element);
}

/** @type {(selector: string) => HTMLButtonElement} */
export const button = (selector) => find(selector);

/** A copy of a template's element. */
export function instance(/** @type {string} */ selector) {
  const template = /** @type {HTMLTemplateElement} */ (find(selector));
  return /** @type {HTMLElement} */ (find("*", template.content).cloneNode(true));
}

/** Shows a sentence in an element, or hides the element for none. */
export function say(/** @type {string} */ selector, /** @type {string | undefined} */ text) {
  find(selector).textContent = text ?? "";
  find(selector).hidden = !text;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
