/** The grid of input fields for `"type"` mode. */

import type { Game } from "../game.ts";
import { mapCells } from "../puzzle.ts";
import { createElement, getElement } from "./dom.ts";
import { formatTile, Grid } from "./grid.ts";

const SEPARATORS = [" ", ",", ";", "/"];

export function mountTileInputs(game: Game): void {
  const grid: Grid<HTMLInputElement> = new Grid(getElement("tile-inputs"), createInput);

  function createInput(cell: number): HTMLInputElement {
    const input = createElement("input", {
      className: "tile",
      inputMode: "numeric",
      autocomplete: "off",
      maxLength: 3,
    });
    input.onfocus = input.onclick = (): void => input.select();
    input.oninput = (): void => handleInput(input.value, cell);
    input.onkeydown = (event): void => {
      if (event.key === "Enter" || SEPARATORS.includes(event.key)) {
        event.preventDefault();
        // If the focus has already advanced automatically, a separator must not skip a cell.
        const isEditing = input.value !== "" && input.selectionStart === input.selectionEnd;
        if (event.key === "Enter" || isEditing) grid.focusCell(cell + 1);
      } else if (event.key === "Backspace" && input.value === "") {
        grid.focusCell(cell - 1);
      } else {
        grid.handleArrowKey(event, cell);
      }
    };
    return input;
  }

  /** Non-numeric `text` is the blank. The focus advances when no further digit could give a valid tile. */
  function handleInput(text: string, cell: number): void {
    const value = /^\d{1,3}$/.test(text) ? Number(text) : 0;
    game.setInputGrid(mapCells(game.inputGrid, (tile, index) => (index === cell ? value : tile)));
    if (text !== "" && (value === 0 || value * 10 >= grid.cells.length)) {
      grid.cells[cell].select();
      grid.focusCell(cell + 1);
    }
  }

  game.subscribe(() => {
    const isBecomingVisible = grid.element.hidden && game.mode === "type";
    grid.resize(game.size);
    grid.element.hidden = game.mode !== "type";
    renderInputs(grid, game);
    if (isBecomingVisible) grid.focusCell(0);
  });
}

function renderInputs(grid: Grid<HTMLInputElement>, game: Game): void {
  const { inputErrors } = game;
  const values = game.inputGrid.flat();
  const invalidCells = inputErrors ? [...inputErrors.repeated, ...inputErrors.outOfRange] : [];
  const hasMultipleBlanks = values.indexOf(0) !== values.lastIndexOf(0);
  values.forEach((tile, cell) => {
    const input = grid.cells[cell];
    if (input.value !== formatTile(tile)) input.value = formatTile(tile);
    input.placeholder = hasMultipleBlanks ? "?" : "";
    input.ariaLabel = grid.formatCoordinates(cell);
    input.ariaInvalid = String(invalidCells.includes(cell));
    input.classList.toggle("blank", tile === 0);
  });
}
