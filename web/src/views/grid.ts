import type { Direction } from "tileslide";
import type { Size } from "../puzzle.ts";

const DIRECTION_BY_KEY: Partial<Record<string, Direction>> = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
};

/** Returns `undefined` if a modifier key is held, so that browser shortcuts still work. */
export function getArrowDirection(event: KeyboardEvent): Direction | undefined {
  return event.altKey || event.ctrlKey || event.metaKey || event.shiftKey ? undefined : DIRECTION_BY_KEY[event.key];
}

export function formatTile(tile: number): string {
  return tile === 0 ? "" : String(tile);
}

/** One element per board cell, in row-major order. */
export class Grid<T extends HTMLElement> {
  cells: T[] = [];
  #width = 0;

  constructor(
    readonly element: HTMLElement,
    private readonly createCell: (cell: number) => T,
  ) {}

  /** Recreates `cells` and returns `true` if the size changed. */
  resize({ width, height }: Size): boolean {
    if (width === this.#width && width * height === this.cells.length) return false;
    this.#width = width;
    this.cells = Array.from({ length: width * height }, (_, cell) => this.createCell(cell));
    this.element.style.setProperty("--columns", String(width));
    this.element.style.setProperty("--rows", String(height));
    this.element.replaceChildren(...this.cells);
    return true;
  }

  formatCoordinates(cell: number): string {
    return `row ${Math.floor(cell / this.#width) + 1}, column ${(cell % this.#width) + 1}`;
  }

  /** Moves the focus from `cell` to its neighbour if `event` is an arrow key. */
  handleArrowKey(event: KeyboardEvent, cell: number): void {
    const direction = getArrowDirection(event);
    if (!direction) return;
    event.preventDefault();
    this.focusCell(cell + { up: -this.#width, down: this.#width, left: -1, right: 1 }[direction]);
  }

  focusCell(cell: number): void {
    if (cell in this.cells) this.cells[cell].focus();
  }
}
