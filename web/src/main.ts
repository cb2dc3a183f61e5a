/** Entry point: loads the WebAssembly module, creates the game and mounts the views. */

import init from "tileslide";
import wasmUrl from "tileslide/tileslide_bg.wasm?url";
import { Game } from "./game.ts";
import { generateBoard } from "./puzzle.ts";
import { SolverClient } from "./solver-client.ts";
import { getElement } from "./views/dom.ts";
import { mountPlayback } from "./views/playback.ts";
import { mountSetup } from "./views/setup.ts";
import { mountSharing } from "./views/sharing.ts";
import { mountStatus } from "./views/status.ts";
import { mountTileInputs } from "./views/tile-inputs.ts";
import { mountTiles } from "./views/tiles.ts";
import { mountToolbar } from "./views/toolbar.ts";

async function startApp(): Promise<void> {
  const module = await WebAssembly.compileStreaming(fetch(wasmUrl));
  const solverClient = new SolverClient(module);
  await init({ module_or_path: module });
  const game = new Game({ board: generateBoard("last", { width: 3, height: 3 }, "hard"), goal: "last" }, solverClient);
  const views = [mountSharing, mountToolbar, mountTiles, mountTileInputs, mountPlayback, mountStatus, mountSetup];
  for (const mountView of views) mountView(game);
}

startApp().catch((error: unknown) => {
  getElement("headline").textContent = "The solver did not load";
  getElement("detail").textContent = String(error);
});
