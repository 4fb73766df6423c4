// What a user said only ever becomes a text node.

export const byId = (id) => document.getElementById(id);

export function element(tag, text = "", properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

/** Leaves the same text alone, so that a screen reader does not say it again and a selection lasts. */
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}
