/** The board view for `"play"` and `"swap"` modes. */

import type { Game } from "../game.ts";
import { createElement, getElement } from "./dom.ts";
import { formatTile, getArrowDirection, Grid } from "./grid.ts";

const SLIDE_ANIMATION: KeyframeAnimationOptions = { duration: 170, easing: "cubic-bezier(0.2, 0.7, 0.3, 1)" };

export function mountTiles(game: Game): void {
  const grid: Grid<HTMLButtonElement> = new Grid(getElement("tiles"), (cell) =>
    createElement("button", {
      className: "tile",
      onclick: () => game.handleCellClick(cell),
      onkeydown: (event) => {
        if (game.mode === "swap") grid.handleArrowKey(event, cell);
      },
    }),
  );
  let renderedTiles: number[] = [];

  game.subscribe(() => {
    const tiles = game.board.flat();
    const wasResized = grid.resize(game.size);
    grid.element.hidden = game.mode === "type";
    renderTiles(grid, game);
    if (!wasResized) animateTiles(grid, renderedTiles, tiles);
    renderedTiles = tiles;
  });

  document.addEventListener("keydown", (event) => {
    const direction = getArrowDirection(event);
    const targetUsesArrowKeys = event.target instanceof Element && event.target.closest("input, select, ol, dialog");
    if (!direction || targetUsesArrowKeys || game.mode !== "play") return;
    event.preventDefault();
    game.slideTiles([direction]);
  });
}

function renderTiles(grid: Grid<HTMLButtonElement>, game: Game): void {
  const { visibleStep, selectedCell } = game;
  const goalTiles = game.goalRows.flat();
  const highlightedCells: (number | undefined)[] =
    game.mode === "swap" ? [selectedCell] : (game.parityError?.swap ?? []);
  game.board.flat().forEach((tile, cell) => {
    const element = grid.cells[cell];
    const direction = visibleStep?.tile === tile ? visibleStep.direction : undefined;
    element.textContent = formatTile(tile);
    element.ariaLabel = `${tile === 0 ? "Blank" : `Tile ${tile}`}, ${grid.formatCoordinates(cell)}`;
    element.ariaPressed = game.mode === "swap" ? String(cell === selectedCell) : null;
    element.tabIndex = game.mode === "swap" ? 0 : -1;
    element.classList.toggle("blank", tile === 0 && cell !== selectedCell);
    element.classList.toggle("at-goal", tile === goalTiles[cell]);
    element.classList.toggle("marked", direction !== undefined || highlightedCells.includes(cell));
    if (direction) element.dataset.direction = direction;
    else delete element.dataset.direction;
  });
}

/** Animates only `translate`, so that the DOM stays in row-major order for screen readers. */
function animateTiles({ cells }: Grid<HTMLButtonElement>, oldTiles: number[], newTiles: number[]): void {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  newTiles.forEach((tile, cell) => {
    if (tile === 0 || tile === oldTiles[cell]) return;
    const [source, destination] = [cells[oldTiles.indexOf(tile)], cells[cell]];
    const offset = `${source.offsetLeft - destination.offsetLeft}px ${source.offsetTop - destination.offsetTop}px`;
    destination.animate({ translate: [offset, "0 0"] }, SLIDE_ANIMATION);
  });
}
