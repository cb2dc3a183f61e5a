/** The size, goal and shuffle controls. */

import type { Game } from "../game.ts";
import {
  generateBoard,
  getCompatibleGoal,
  GOAL_NAMES,
  MAX_SIDE,
  MIN_SIDE,
  parseGoal,
  serializeBoard,
  type Difficulty,
} from "../puzzle.ts";
import { openTextDialog } from "./dialog.ts";
import { bindButton, createElement, getElement } from "./dom.ts";
import { formatTile, Grid } from "./grid.ts";

export function mountSetup(game: Game): void {
  const [widthSelect, heightSelect, goalSelect, difficultySelect] = ["width", "height", "goal", "difficulty"].map(
    (id) => getElement(id, HTMLSelectElement),
  );
  const goalPreview = new Grid(getElement("goal-preview"), () => createElement("span", {}));

  function shuffleBoard(): void {
    const size = { width: Number(widthSelect.value), height: Number(heightSelect.value) };
    game.setPuzzle(generateBoard(getCompatibleGoal(game.goal, size), size, difficultySelect.value as Difficulty));
  }

  function handleGoalChange(): void {
    const goalName = GOAL_NAMES.find((name) => name === goalSelect.value);
    if (goalName) {
      game.setPuzzle(game.board, goalName);
      return;
    }
    renderControls();
    const goalText = game.goalRows.map((row) => row.join(" ")).join("\n");
    openTextDialog("Your own goal", goalText, (text) => game.setPuzzle(game.board, parseGoal(text, game.size)));
  }

  function renderControls(): void {
    const { size, goalRows } = game;
    widthSelect.value = String(size.width);
    heightSelect.value = String(size.height);
    goalSelect.value = typeof game.goal === "string" ? game.goal : "custom";
    goalPreview.resize(size);
    goalPreview.element.ariaLabel = `Goal: ${serializeBoard(goalRows)}`;
    goalRows.flat().forEach((tile, cell) => (goalPreview.cells[cell].textContent = formatTile(tile)));
  }

  for (const select of [widthSelect, heightSelect]) {
    for (let side = MIN_SIDE; side <= MAX_SIDE; side++) select.add(new Option(String(side)));
    select.onchange = shuffleBoard;
  }
  goalSelect.onchange = handleGoalChange;
  bindButton("shuffle", shuffleBoard);
  game.subscribe(renderControls);
}
