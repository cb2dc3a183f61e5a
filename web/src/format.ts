/** Formats values as user-facing text. */

import type { Step } from "tileslide";

const MAX_LIST_ITEMS = 12;

export function formatMoveCount(count: number): string {
  return `${count} ${count === 1 ? "move" : "moves"}`;
}

export function formatStep({ tile, direction }: Step): string {
  return `Slide ${tile} ${direction}`;
}

/** Formats the message of `cause` as a sentence. Library messages are lowercase and unterminated. */
export function formatError(cause: unknown): string {
  const text = cause instanceof Error ? cause.message : String(cause);
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

export function formatTileName(tile: number): string {
  return tile === 0 ? "the blank" : String(tile);
}

/** Formats `items` as "1, 2 and 3". Two or more items beyond `MAX_LIST_ITEMS` are replaced by their count. */
export function formatList(items: string[]): string {
  const excessCount = items.length - MAX_LIST_ITEMS;
  const visibleItems = excessCount > 1 ? [...items.slice(0, MAX_LIST_ITEMS), `${excessCount} more`] : items;
  return new Intl.ListFormat("en-GB").format(visibleItems);
}
