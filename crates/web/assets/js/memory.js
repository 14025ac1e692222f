// The browser's storage may be full or switched off, and a page must work all the same.

/** @param {string} key */
export function recall(key) {
  try {
    return localStorage.getItem(`selloi:${key}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string} value
 * @returns {boolean} whether it is stored
 */
export function remember(key, value) {
  try {
    localStorage.setItem(`selloi:${key}`, value);
    return true;
  } catch {
    return false;
  }
}
