/** Encodes the puzzle in the URL fragment: `#board=2,3,4/1,5,0/7,6,8&goal=snail`. */

import { getSize, parseGoal, parsePuzzle, serializeBoard, type Puzzle } from "./puzzle.ts";

/** Returns `undefined` if the fragment has no `board` parameter. Throws if `board` or `goal` is invalid. */
export function readPuzzleFromUrl(): Puzzle | undefined {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const boardText = parameters.get("board");
  if (boardText === null) return undefined;
  const { board, goal } = parsePuzzle(boardText);
  return { board, goal: goal ?? parseGoal(parameters.get("goal") ?? "last", getSize(board)) };
}

export function writePuzzleToUrl({ board, goal }: Puzzle): void {
  const goalParameter = goal === "last" ? "" : `&goal=${typeof goal === "string" ? goal : serializeBoard(goal)}`;
  const hash = `#board=${serializeBoard(board)}${goalParameter}`;
  if (hash !== location.hash) history.replaceState(null, "", hash);
}
