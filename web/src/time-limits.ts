/** Time limits for the page's searches. */

import { isAlwaysOptimal } from "tileslide";

const INITIAL_SEARCH_SECONDS = 2.5;

export const EXTENDED_SEARCH_SECONDS = 30;

/** Returns the limit in seconds, or `undefined` for a board small enough to always be solved optimally. */
export function getInitialTimeLimit(cellCount: number): number | undefined {
  return isAlwaysOptimal(cellCount) ? undefined : INITIAL_SEARCH_SECONDS;
}
