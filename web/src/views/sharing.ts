/** Synchronises the game with the URL, and handles the "Copy link" button. */

import type { Game } from "../game.ts";
import { readPuzzleFromUrl, writePuzzleToUrl } from "../url.ts";
import { bindButton, setText } from "./dom.ts";

export function mountSharing(game: Game): void {
  function loadPuzzleFromUrl(): void {
    try {
      const puzzle = readPuzzleFromUrl();
      if (puzzle) game.setPuzzle(puzzle.board, puzzle.goal);
    } catch (error) {
      game.showError("The link is broken", error);
    }
  }

  loadPuzzleFromUrl();
  addEventListener("hashchange", loadPuzzleFromUrl);
  game.subscribe(() => {
    setText("share", "Copy link");
    // An invalid URL is not overwritten, so that the user can correct it.
    if (!game.error) writePuzzleToUrl(game.puzzle);
  });

  async function copyLink(): Promise<void> {
    writePuzzleToUrl(game.puzzle);
    try {
      await navigator.clipboard.writeText(location.href);
      setText("share", "Link copied");
    } catch {
      game.showError("Cannot copy the link", "copy it from the address bar instead");
    }
  }

  bindButton("share", () => void copyLink());
}
