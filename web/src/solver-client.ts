import type { Progress, Solution } from "tileslide";
import type { SolveRequest, SolveResponse } from "./worker.ts";

const PROGRESS_DELAY_MILLISECONDS = 150;

export interface SearchListener {
  /** Not called if the search ends within `PROGRESS_DELAY_MILLISECONDS`, to avoid flicker. */
  onProgress: (progress?: Progress) => void;
  onComplete: (solution: Solution | undefined) => void;
  onError: (message: string) => void;
}

/** Runs one search at a time in a worker. */
export class SolverClient {
  #worker?: Worker;
  #listener?: SearchListener;

  constructor(private readonly module: WebAssembly.Module) {
    this.#worker = this.#spawnWorker();
  }

  startSearch(request: SolveRequest, listener: SearchListener): void {
    this.cancelSearch();
    this.#listener = listener;
    this.#worker ??= this.#spawnWorker();
    this.#worker.postMessage(request);
    setTimeout(() => {
      if (this.#listener === listener) listener.onProgress();
    }, PROGRESS_DELAY_MILLISECONDS);
  }

  /**
   * Terminates a busy worker. It cannot receive a message while it searches, and a shared cancellation flag would
   * need cross-origin isolation headers, which a static host may not send.
   */
  cancelSearch(): void {
    if (this.#listener) this.#terminateWorker();
  }

  #terminateWorker(): void {
    this.#worker?.terminate();
    this.#worker = this.#listener = undefined;
  }

  #spawnWorker(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<SolveResponse>): void => {
      const listener = this.#listener;
      if ("progress" in data) {
        listener?.onProgress(data.progress);
      } else {
        this.#listener = undefined;
        listener?.onComplete(data.solution);
      }
    };
    worker.onerror = (error: ErrorEvent): void => {
      const listener = this.#listener;
      this.#terminateWorker();
      listener?.onError(error.message || "the solver did not load");
    };
    worker.postMessage(this.module);
    return worker;
  }
}
