/** The mode buttons and paste handling. */

import type { Game } from "../game.ts";
import { parsePuzzle } from "../puzzle.ts";
import { openTextDialog } from "./dialog.ts";
import { bindButton } from "./dom.ts";

export function mountToolbar(game: Game): void {
  for (const mode of ["play", "type", "swap"] as const) {
    const modeButton = bindButton(`mode-${mode}`, () => game.setMode(mode));
    game.subscribe(() => (modeButton.ariaPressed = String(game.mode === mode)));
  }

  const loadPuzzle = (text: string): void => {
    const { board, goal } = parsePuzzle(text);
    game.setPuzzle(board, goal);
  };
  bindButton("paste", () => openTextDialog("Paste a board", "", loadPuzzle));

  document.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text") ?? "";
    const isSingleTile = event.target instanceof HTMLInputElement && /^\d{1,2}$/.test(text);
    if (isSingleTile || event.target instanceof HTMLTextAreaElement) return;
    event.preventDefault();
    try {
      loadPuzzle(text);
    } catch (error) {
      game.showError("That is not a board", error);
    }
  });
}
