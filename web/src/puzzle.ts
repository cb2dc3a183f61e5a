/** Puzzle types and helpers. Parsing and validation are delegated to the library. */

import { goalBoard, readPuzzle, shuffle, type BoardInput, type PuzzleRows, type Rows } from "tileslide";

export const MIN_SIDE = 2;
export const MAX_SIDE = 10;
export const GOAL_NAMES = ["last", "first", "snail"] as const;

export type Goal = (typeof GOAL_NAMES)[number] | Rows;
export type Difficulty = "easy" | "medium" | "hard";

export interface Size {
  width: number;
  height: number;
}

export interface Puzzle {
  board: Rows;
  goal: Goal;
}

export function getSize(board: Rows): Size {
  return { width: board[0].length, height: board.length };
}

/** Returns the URL encoding of `board`, such as `1,2/3,0`. */
export function serializeBoard(board: Rows): string {
  return board.join("/");
}

export function areBoardsEqual(a: Rows, b: Rows): boolean {
  return serializeBoard(a) === serializeBoard(b);
}

/** Throws if `goal` is a board whose size is not `width` x `height`. */
export function getGoalRows(goal: Goal, { width, height }: Size): Rows {
  return goalBoard(goal, width, height);
}

/** Returns `goal`, or `"last"` if `goal` is a board whose size is not `width` x `height`. */
export function getCompatibleGoal(goal: Goal, { width, height }: Size): Goal {
  return typeof goal === "string" || (getSize(goal).width === width && getSize(goal).height === height) ? goal : "last";
}

/** Parses a board and an optional labelled goal. Throws if `input` is invalid or a side exceeds `MAX_SIDE`. */
export function parsePuzzle(input: BoardInput): PuzzleRows {
  const puzzle = readPuzzle(input);
  const { width, height } = getSize(puzzle.board);
  if (Math.max(width, height) > MAX_SIDE) {
    throw new Error(`this board is ${width}x${height}, and the page goes up to ${MAX_SIDE}x${MAX_SIDE}`);
  }
  return puzzle;
}

/** Parses a goal name or a board. Throws if `text` is invalid or does not match `size`. */
export function parseGoal(text: string, size: Size): Goal {
  return GOAL_NAMES.find((name) => name === text) ?? goalBoard(text, size.width, size.height);
}

/** Returns a random solvable board that differs from `goal`. */
export function generateBoard(goal: Goal, size: Size, difficulty: Difficulty): Rows {
  const tileCount = size.width * size.height - 1;
  const moveCount = { easy: tileCount, medium: 2 * tileCount, hard: undefined }[difficulty];
  const goalRows = getGoalRows(goal, size);
  const board = shuffle(goalRows, Math.random() * 2 ** 32, moveCount);
  return areBoardsEqual(board, goalRows) ? generateBoard(goal, size, difficulty) : board;
}

/** Maps each tile of `grid` to a new grid. `cell` is the row-major index. */
export function mapCells(grid: Rows, mapTile: (tile: number, cell: number) => number): Rows {
  return grid.map((tiles, row) => tiles.map((tile, column) => mapTile(tile, row * tiles.length + column)));
}
