/** The search worker. It reuses one `Solver`, so that lookup tables and pattern databases persist across requests. */

import { initSync, Solver, type Progress, type Rows, type Solution, type SolveOptions } from "tileslide";

export interface SolveRequest {
  board: Rows;
  options: SolveOptions;
}

export type SolveResponse = { progress: Progress } | { solution: Solution | undefined };

const PROGRESS_INTERVAL_MILLISECONDS = 150;

let solver: Solver | undefined;
let lastProgressTime = 0;

function sendResponse(response: SolveResponse): void {
  postMessage(response);
}

function sendProgress(progress: Progress): void {
  if (performance.now() - lastProgressTime < PROGRESS_INTERVAL_MILLISECONDS) return;
  lastProgressTime = performance.now();
  sendResponse({ progress });
}

// The first message is the compiled module, which avoids a second download.
onmessage = ({ data }: MessageEvent<WebAssembly.Module | SolveRequest>): void => {
  if ("board" in data) {
    lastProgressTime = performance.now();
    solver ??= new Solver();
    sendResponse({ solution: solver.solve(data.board, data.options, sendProgress) });
  } else {
    initSync({ module: data });
  }
};
