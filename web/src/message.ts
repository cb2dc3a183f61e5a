/** Derives the status message and its action button from the game state. */

import type { Flaws, ParityError, Progress } from "tileslide";
import { formatList, formatMoveCount, formatStep, formatTileName } from "./format.ts";
import type { Game, Mode } from "./game.ts";
import type { Plan } from "./plan.ts";
import { mapCells } from "./puzzle.ts";
import { EXTENDED_SEARCH_SECONDS } from "./time-limits.ts";

export interface Action {
  label: string;
  run: () => void;
}

export interface Message {
  headline: string;
  detail?: string;
  badge?: string;
  severity?: "warning" | "error" | "success";
  action?: Action;
}

const DEFAULT_MESSAGES: Record<Mode, Message> = {
  play: { headline: "Your move", detail: "Tap a tile or use the arrow keys. Choose Type to enter your own board." },
  type: { headline: "Type your puzzle", detail: "Type the tiles in reading order, with 0 for the blank." },
  swap: { headline: "Swap tiles", detail: "Tap two tiles to exchange them, until the board matches yours." },
};

export function createStatusMessage(game: Game): Message {
  const { error, inputErrors, parityError, plan, visiblePlan, visibleStep, moveCount } = game;
  if (error) return { ...error, severity: "error" };
  if (game.search) return { headline: "Searching…", action: { label: "Cancel", run: () => game.cancelSearch() } };
  if (inputErrors) return createInputErrorMessage(game, inputErrors);
  if (parityError) return createParityErrorMessage(game, parityError);
  if (visiblePlan) return createSolutionMessage(game, visiblePlan);
  if (plan && visibleStep) {
    const optimality = plan.isOptimal ? "by the shortest way" : "by a way that is not proven shortest";
    return { headline: formatStep(visibleStep), detail: `${formatMoveCount(plan.length)} left, ${optimality}.` };
  }
  if (game.mode === "type") return { ...DEFAULT_MESSAGES.type, action: createClearAction(game) };
  if (game.mode === "play" && game.isSolved) {
    const detail =
      moveCount > 0 ? `You got there in ${formatMoveCount(moveCount)}.` : "This board is at its goal already.";
    return { headline: "Solved!", detail, severity: "success" };
  }
  const badge = game.mode === "play" && moveCount > 0 ? `${formatMoveCount(moveCount)} made` : "";
  return { ...DEFAULT_MESSAGES[game.mode], badge };
}

export function formatProgress(progress: Progress | undefined): string {
  if (!progress) return "Starting";
  if (progress.phase === "building") return "Building lookup tables";
  const bestLengthText = progress.best === undefined ? "" : `; best so far ${progress.best}`;
  return `At least ${formatMoveCount(progress.lowerBound)}${bestLengthText}`;
}

function createSolutionMessage(game: Game, plan: Plan): Message {
  const headline = formatMoveCount(plan.length);
  if (plan.isOptimal) return { headline, badge: "Proven shortest" };
  return {
    headline,
    badge: "Not proven shortest",
    severity: "warning",
    detail: `The shortest has at least ${formatMoveCount(plan.lowerBound)}.`,
    action: { label: `Search up to ${EXTENDED_SEARCH_SECONDS} seconds more`, run: () => game.extendSearch() },
  };
}

function createParityErrorMessage(game: Game, { reason, swap }: ParityError): Message {
  const tileNames = formatList(swap.map((cell) => formatTileName(game.board.flat()[cell])));
  return {
    headline: "No solution",
    detail: `${reason} An inversion is a pair of tiles out of order. Check for a typo, or lift out two tiles.`,
    severity: "error",
    action: { label: `Swap ${tileNames}`, run: () => game.swapTiles(...swap) },
  };
}

function createInputErrorMessage(game: Game, { repeated, outOfRange, missing }: Flaws): Message {
  const values = game.inputGrid.flat();
  const getDistinctValues = (cells: number[]): number[] => [...new Set(cells.map((cell) => values[cell]))];
  const descriptions = Object.entries({
    Repeated: getDistinctValues(repeated),
    "Too high": getDistinctValues(outOfRange),
    Missing: missing,
  })
    .filter(([, tiles]) => tiles.length > 0)
    .map(([label, tiles]) => `${label}: ${formatList(tiles.map(formatTileName))}.`);
  return { headline: "Keep typing", detail: descriptions.join(" "), action: createClearAction(game) };
}

function createClearAction(game: Game): Action {
  return { label: "Clear", run: () => game.setInputGrid(mapCells(game.inputGrid, () => 0)) };
}
