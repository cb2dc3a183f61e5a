/** The application state and its transitions. This module does not access the DOM. */

import { findFlaws, findObstacle, push, slide } from "tileslide";
import type { Direction, Flaws, ParityError, Progress, Rows, Step } from "tileslide";
import { formatError } from "./format.ts";
import { Plan } from "./plan.ts";
import { areBoardsEqual, getCompatibleGoal, getGoalRows, getSize, mapCells } from "./puzzle.ts";
import type { Goal, Puzzle, Size } from "./puzzle.ts";
import type { SolverClient } from "./solver-client.ts";
import { EXTENDED_SEARCH_SECONDS, getInitialTimeLimit } from "./time-limits.ts";

export type Mode = "play" | "type" | "swap";
export type PlanDisplay = "hint" | "solution";

export interface ErrorMessage {
  headline: string;
  detail: string;
}

/** Views read the public fields but never assign them. Every state change notifies the subscribers. */
export class Game {
  board: Rows;
  goal: Goal;
  mode: Mode = "play";
  /** The number of moves since the last `setPuzzle`. */
  moveCount = 0;
  /** The first cell of a pending swap. */
  selectedCell?: number;
  /** A solution path that contains `board`. It is kept between hints, so that the next hint needs no search. */
  plan?: Plan;
  /** Whether the next step or all of `plan` is displayed. */
  planDisplay?: PlanDisplay;
  /** The running search, set from its first `onProgress` call. */
  search?: { progress?: Progress };
  /** The latest error. The next state change clears it. */
  error?: ErrorMessage;
  /** Typed input that is not yet a valid board. */
  #pendingGrid?: Rows;
  readonly #subscribers: (() => void)[] = [];

  constructor(
    puzzle: Puzzle,
    private readonly solverClient: SolverClient,
  ) {
    this.board = puzzle.board;
    this.goal = puzzle.goal;
  }

  get size(): Size {
    return getSize(this.board);
  }

  get goalRows(): Rows {
    return getGoalRows(this.goal, this.size);
  }

  /** The values of the input fields in `"type"` mode. */
  get inputGrid(): Rows {
    return this.#pendingGrid ?? this.board;
  }

  get inputErrors(): Flaws | undefined {
    return this.mode === "type" && this.#pendingGrid ? findFlaws(this.#pendingGrid) : undefined;
  }

  get parityError(): ParityError | undefined {
    return findObstacle(this.board, this.goal);
  }

  get isSolved(): boolean {
    return areBoardsEqual(this.board, this.goalRows);
  }

  get canSolve(): boolean {
    return !this.inputErrors && !this.parityError && !this.isSolved;
  }

  /** `plan`, if it is displayed in full. */
  get visiblePlan(): Plan | undefined {
    return this.planDisplay === "solution" ? this.plan : undefined;
  }

  /** The index of the next step in `plan`. */
  get stepIndex(): number {
    return this.plan?.findBoardIndex(this.board) ?? 0;
  }

  get visibleStep(): Step | undefined {
    return this.planDisplay && this.plan?.steps.at(this.stepIndex);
  }

  /** The puzzle to encode in the URL. During playback, its board is the start of the solution. */
  get puzzle(): Puzzle {
    return { board: this.visiblePlan?.boards[0] ?? this.board, goal: this.goal };
  }

  /** Calls `subscriber` immediately and after every state change. */
  subscribe(subscriber: () => void): void {
    this.#subscribers.push(subscriber);
    subscriber();
  }

  /** Resets the game to `board`. If `goal` has a different size, the default goal replaces it. */
  setPuzzle(board: Rows, goal: Goal = this.goal): void {
    this.#stopSearch();
    this.board = board;
    this.goal = getCompatibleGoal(goal, this.size);
    this.moveCount = 0;
    this.#pendingGrid = this.selectedCell = this.plan = this.planDisplay = undefined;
    this.#notifySubscribers();
  }

  setMode(mode: Mode): void {
    this.#stopSearch();
    this.mode = mode;
    this.selectedCell = this.planDisplay = undefined;
    this.#notifySubscribers();
  }

  /** Stores typed input. `grid` becomes the board once no tile is missing. */
  setInputGrid(grid: Rows): void {
    if (findFlaws(grid).missing.length === 0) {
      this.setPuzzle(grid);
    } else {
      this.#pendingGrid = grid;
      this.#notifySubscribers();
    }
  }

  handleCellClick(cell: number): void {
    if (this.mode === "play") {
      this.slideTiles(push(this.board, cell));
    } else if (this.selectedCell === undefined) {
      this.selectedCell = cell;
      this.#notifySubscribers();
    } else {
      this.swapTiles(this.selectedCell, cell);
    }
  }

  swapTiles(firstCell: number, secondCell: number): void {
    const tiles = this.board.flat();
    [tiles[firstCell], tiles[secondCell]] = [tiles[secondCell], tiles[firstCell]];
    this.setPuzzle(mapCells(this.board, (_, cell) => tiles[cell]));
  }

  slideTiles(directions: Direction[]): void {
    const board = directions.reduce((current, direction) => slide(current, direction), this.board);
    if (areBoardsEqual(board, this.board)) return;
    this.#stopSearch();
    this.moveCount += directions.length;
    this.board = board;
    this.#pendingGrid = undefined;
    if (this.plan?.findBoardIndex(board) === undefined) this.plan = undefined;
    if (!this.visiblePlan) this.planDisplay = undefined;
    this.#notifySubscribers();
  }

  /** Sets `board` to `plan.boards[stepIndex]`. Ignores an index that is out of range. */
  seekToStep(stepIndex: number): void {
    if (!this.plan || stepIndex < 0 || stepIndex > this.plan.length) return;
    this.moveCount = Math.max(0, this.moveCount + stepIndex - this.stepIndex);
    this.board = this.plan.boards[stepIndex];
    this.#notifySubscribers();
  }

  /** Displays a hint or the full solution, searching first if `plan` cannot be reused. */
  requestSolution(display: PlanDisplay): void {
    this.mode = "play";
    this.selectedCell = this.#pendingGrid = undefined;
    const remainingPlan = this.plan?.sliceFrom(this.stepIndex);
    // Hints reuse even a suboptimal plan: hints from different plans could form a cycle.
    if (remainingPlan && (display === "hint" || remainingPlan.isOptimal)) {
      this.#showPlan(remainingPlan, display);
    } else {
      const timeLimit = getInitialTimeLimit(this.board.flat().length);
      this.#startSearch(this.board, timeLimit, (plan) => this.#showPlan(plan, display));
    }
  }

  /** Solves the start of `visiblePlan` with a higher time limit. Keeps the shorter plan and the higher lower bound. */
  extendSearch(): void {
    const oldPlan = this.visiblePlan;
    if (!oldPlan) return;
    this.#startSearch(oldPlan.boards[0], EXTENDED_SEARCH_SECONDS, (newPlan) => {
      this.board = newPlan.boards[0];
      const { steps } = newPlan.length <= oldPlan.length ? newPlan : oldPlan;
      const lowerBound = Math.max(newPlan.lowerBound, oldPlan.lowerBound);
      this.#showPlan(new Plan(this.board, { steps, lowerBound }), "solution");
    });
  }

  cancelSearch(): void {
    this.#stopSearch();
    this.#notifySubscribers();
  }

  showError(headline: string, cause: unknown): void {
    this.#stopSearch();
    this.#notifySubscribers({ headline, detail: formatError(cause) });
  }

  #startSearch(board: Rows, timeLimit: number | undefined, onSolved: (plan: Plan) => void): void {
    this.solverClient.startSearch(
      { board, options: { goal: this.goal, timeLimit } },
      {
        onProgress: (progress) => {
          this.search = { progress };
          this.#notifySubscribers();
        },
        onComplete: (solution) => {
          this.search = undefined;
          if (solution) onSolved(new Plan(board, solution));
          else this.#notifySubscribers();
        },
        onError: (message) => this.showError("The search failed", message),
      },
    );
    this.#notifySubscribers();
  }

  #showPlan(plan: Plan, display: PlanDisplay): void {
    this.plan = plan;
    this.planDisplay = display;
    this.#notifySubscribers();
  }

  #stopSearch(): void {
    this.solverClient.cancelSearch();
    this.search = undefined;
  }

  #notifySubscribers(error?: ErrorMessage): void {
    this.error = error;
    for (const subscriber of this.#subscribers) subscriber();
  }
}
