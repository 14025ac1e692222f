/**
 * The one element that a page's template promises.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @param {ParentNode} [root]
 * @returns {T}
 */
export function one(selector, kind, root = document) {
  const found = root.querySelector(selector);
  if (found instanceof kind) return found;
  throw new Error(`the page lacks ${selector}`);
}

/**
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {HTMLElement[]}
 */
export function all(selector, root = document) {
  return Array.from(root.querySelectorAll(selector)).filter((found) => found instanceof HTMLElement);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string>} [attributes]
 * @param {(Node | string)[]} children
 */
export function make(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * Markup that the server has rendered, and so has escaped.
 * @param {string} html
 */
export function fragment(html) {
  const template = make("template");
  template.innerHTML = html;
  return template.content;
}

/**
 * Handles clicks on matching elements, also those that are added later.
 * @param {string} selector
 * @param {(target: HTMLElement, event: MouseEvent) => void} handle
 */
export function onClick(selector, handle) {
  document.addEventListener("click", (event) => {
    const target = event.target instanceof Element && event.target.closest(selector);
    if (target instanceof HTMLElement) handle(target, event);
  });
}
