import { one } from "./dom.js";

/** @type {Record<string, string>} */
const texts = JSON.parse(one("meta[name=texts]", HTMLMetaElement).content);

/**
 * A message in the page's language; the keys are those starting with `js-` in `locales/`.
 * @param {string} key
 */
export function text(key) {
  return texts[key];
}
