/** The status message, the search progress and the action buttons. */

import type { Game } from "../game.ts";
import { createStatusMessage, formatProgress, type Action } from "../message.ts";
import { bindButton, getElement, setText } from "./dom.ts";

export function mountStatus(game: Game): void {
  let action: Action | undefined;
  const solveButton = bindButton("solve", () => game.requestSolution("solution"));
  const hintButton = bindButton("hint", () => game.requestSolution("hint"));
  const actionButton = bindButton("status-action", () => action?.run());
  const progressBar = getElement("progress", HTMLProgressElement);

  game.subscribe(() => {
    const message = createStatusMessage(game);
    const focusedButton = [solveButton, hintButton, actionButton].find((button) => button === document.activeElement);
    action = message.action;
    getElement("status").dataset.severity = message.severity ?? "";
    setText("headline", message.headline);
    setText("badge", message.badge);
    setText("detail", message.detail);
    setText("status-action", action?.label);
    actionButton.hidden = !action;
    solveButton.hidden = hintButton.hidden = Boolean(game.search ?? game.visiblePlan);
    solveButton.disabled = hintButton.disabled = !game.canSolve;

    getElement("search").hidden = !game.search;
    progressBar.value = game.search?.progress?.done ?? 0;
    setText("progress-text", formatProgress(game.search?.progress));

    // Keyboard focus must move when the focused button is hidden or bound to a different action.
    if (focusedButton && (focusedButton.hidden || (focusedButton === actionButton && !game.search)))
      getFocusTarget(game).focus({ preventScroll: true });
  });
}

function getFocusTarget(game: Game): HTMLElement {
  if (game.search) return getElement("status-action");
  if (game.visiblePlan) return getElement("next");
  if (game.inputErrors) return getElement("tile-inputs").querySelector("input") ?? getElement("status-action");
  return getElement(game.planDisplay === "hint" ? "hint" : "solve");
}
