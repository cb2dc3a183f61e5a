import { slide, type Rows, type Solution, type Step } from "tileslide";
import { serializeBoard } from "./puzzle.ts";

/** A solution with its intermediate boards, indexed so that a board can be mapped to its step. */
export class Plan {
  readonly steps: Step[];
  /** A lower bound on the optimal solution length. */
  readonly lowerBound: number;
  /** `boards[i]` is the board before `steps[i]`. The last element is the goal. */
  readonly boards: Rows[];
  readonly #indexByBoard: Map<string, number>;

  constructor(start: Rows, { steps, lowerBound }: Pick<Solution, "steps" | "lowerBound">) {
    this.steps = steps;
    this.lowerBound = lowerBound;
    this.boards = [start];
    steps.forEach((step, index) => this.boards.push(slide(this.boards[index], step.direction)));
    this.#indexByBoard = new Map(this.boards.map((board, index) => [serializeBoard(board), index]));
  }

  get length(): number {
    return this.steps.length;
  }

  get isOptimal(): boolean {
    return this.lowerBound === this.length;
  }

  /** Returns the index of `board` in `boards`, or `undefined` if it is absent. */
  findBoardIndex(board: Rows): number | undefined {
    return this.#indexByBoard.get(serializeBoard(board));
  }

  /** Returns the suffix that starts at `stepIndex`. Each omitted step reduces the optimal length by at most 1. */
  sliceFrom(stepIndex: number): Plan {
    const lowerBound = Math.max(0, this.lowerBound - stepIndex);
    return new Plan(this.boards[stepIndex], { steps: this.steps.slice(stepIndex), lowerBound });
  }
}
