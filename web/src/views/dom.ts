/** DOM helpers. Text is assigned through `textContent` and never parsed as HTML. */

export function getElement(id: string): HTMLElement;
export function getElement<T extends Element>(id: string, elementType: new () => T): T;
export function getElement(id: string, elementType: new () => Element = HTMLElement): Element {
  const element = document.getElementById(id);
  if (!(element instanceof elementType)) throw new Error(`no ${elementType.name} with id "${id}"`);
  return element;
}

export function bindButton(id: string, onClick: () => void): HTMLButtonElement {
  const element = getElement(id, HTMLButtonElement);
  element.addEventListener("click", onClick);
  return element;
}

export function createElement<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]>,
): HTMLElementTagNameMap[K] {
  return Object.assign(document.createElement(tag), properties);
}

/** Skips the assignment if `text` is unchanged, so that screen readers do not announce it again. */
export function setText(id: string, text = ""): void {
  const element = getElement(id);
  if (element.textContent !== text) element.textContent = text;
}
