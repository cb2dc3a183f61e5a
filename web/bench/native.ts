/** Runs the native build on one thread with an empty cache directory. */

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { getInitialTimeLimit } from "../src/time-limits.ts";

const CLI_PATH = "../target/release/tileslide";

export interface Measurement {
  seconds: number;
  length: number;
  lowerBound: number;
}

function runProgram(program: string, args: string[], input = ""): string {
  const cacheDirectory = mkdtempSync(join(tmpdir(), "tileslide-"));
  try {
    return execFileSync(program, args, {
      input,
      encoding: "utf8",
      maxBuffer: Infinity,
      env: { ...process.env, TILESLIDE_CACHE_DIR: cacheDirectory },
    });
  } finally {
    rmSync(cacheDirectory, { recursive: true });
  }
}

export function buildBinaries(): void {
  execFileSync("cargo", ["build", "--quiet", "--release", "--bins", "--example", "search_time"], { cwd: ".." });
}

export function generateBoards(size: string, count: number): string[] {
  return runProgram(CLI_PATH, ["generate", `--size=${size}`, `--count=${count}`, "--seed=1"])
    .trim()
    .split("\n");
}

/** Times a whole process, with the same time limit as the page. */
export function measureSolve(board: string): Measurement {
  const timeLimit = getInitialTimeLimit(board.split(/\W+/).length);
  const timeLimitArgs = timeLimit === undefined ? [] : [`--time-limit=${timeLimit}`];
  const startTime = performance.now();
  const bounds = runProgram(CLI_PATH, ["solve", "--threads=1", "--format=length", ...timeLimitArgs], board)
    .split("..")
    .map(Number);
  return { seconds: (performance.now() - startTime) / 1000, length: Math.max(...bounds), lowerBound: bounds[0] };
}

/** Times only the search, with the largest pattern databases already built. */
export function measureSearch(boards: string[]): { seconds: number; nodes: number } {
  const output = runProgram("../target/release/examples/search_time", ["1"], boards.join("\n"));
  const [, seconds, nodes] = /search (\S+) s, (\d+) nodes/.exec(output) ?? [];
  return { seconds: Number(seconds), nodes: Number(nodes) };
}
