/** The playback controls and the move list of a solution. */

import type { Direction, Step } from "tileslide";
import { formatStep } from "../format.ts";
import type { Game } from "../game.ts";
import type { Plan } from "../plan.ts";
import { bindButton, createElement, getElement, setText } from "./dom.ts";

const ARROW_BY_DIRECTION: Record<Direction, string> = { up: "↑", down: "↓", left: "←", right: "→" };

export function mountPlayback(game: Game): void {
  const slider = getElement("position", HTMLInputElement);
  const speedSelect = getElement("speed", HTMLSelectElement);
  const moveList = getElement("moves");
  let renderedPlan: Plan | undefined;
  let timerId: number | undefined;

  function replaceTimer(newTimerId: number | undefined): void {
    clearTimeout(timerId);
    timerId = newTimerId;
    getElement("autoplay").ariaLabel = timerId ? "Pause" : "Play";
    getElement("autoplay-icon", SVGUseElement).href.baseVal = timerId ? "#i-pause" : "#i-play";
  }

  function advancePlayback(): void {
    replaceTimer(window.setTimeout(advancePlayback, Number(speedSelect.value)));
    game.seekToStep(game.visibleStep ? game.stepIndex + 1 : 0);
  }

  function pauseAtStep(stepIndex: number): void {
    replaceTimer(undefined);
    game.seekToStep(stepIndex);
  }

  function createMoveItem(step: Step, stepIndex: number): HTMLLIElement {
    const textContent = `${step.tile} ${ARROW_BY_DIRECTION[step.direction]}`;
    return createElement("li", { textContent, ariaLabel: formatStep(step), onclick: () => pauseAtStep(stepIndex) });
  }

  bindButton("first", () => pauseAtStep(0));
  bindButton("back", () => pauseAtStep(game.stepIndex - 1));
  bindButton("next", () => pauseAtStep(game.stepIndex + 1));
  bindButton("last", () => pauseAtStep(game.plan?.length ?? 0));
  bindButton("autoplay", () => (timerId ? replaceTimer(undefined) : advancePlayback()));
  slider.oninput = (): void => pauseAtStep(slider.valueAsNumber);

  game.subscribe(() => {
    const { visiblePlan: plan, visibleStep: step, stepIndex } = game;
    getElement("playback").hidden = !plan;
    if (plan !== renderedPlan || !step) replaceTimer(undefined);
    if (plan !== renderedPlan) moveList.replaceChildren(...(plan?.steps.map(createMoveItem) ?? []));
    renderedPlan = plan;
    if (!plan) return;
    setText("instruction", step ? formatStep(step) : "Solved!");
    setText("count", step ? `Move ${stepIndex + 1} of ${plan.length}` : "");
    slider.max = String(plan.length);
    slider.valueAsNumber = stepIndex;
    highlightCurrentMove(moveList, stepIndex);
  });
}

function highlightCurrentMove(moveList: HTMLElement, stepIndex: number): void {
  const currentItem = moveList.children.item(stepIndex);
  const previousItem = moveList.querySelector("[aria-current]");
  if (currentItem === previousItem) return;
  previousItem?.removeAttribute("aria-current");
  if (!(currentItem instanceof HTMLElement)) return;
  currentItem.ariaCurrent = "step";
  // `scrollIntoView` would also scroll the document, moving the board out of a small viewport.
  moveList.scrollTop = currentItem.offsetTop - (moveList.clientHeight - currentItem.offsetHeight) / 2;
}
