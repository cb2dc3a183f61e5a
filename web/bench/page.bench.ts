/** Benchmarks the built page against the native build: `npm run bench`. */

import { readFileSync } from "node:fs";
import { test, type Browser } from "@playwright/test";
import { openPackagePage } from "../tests/package-page.ts";
import * as native from "./native.ts";

interface PageMeasurement extends native.Measurement {
  /** The part of `seconds` before the Solve button is enabled. */
  loadSeconds: number;
}

/** Times navigation start to displayed solution, in a new browser context with an empty cache. */
async function measureColdSolve(browser: Browser, board: string): Promise<PageMeasurement> {
  const page = await browser.newPage();
  await page.goto(`/#board=${board}`, { waitUntil: "commit" });
  const measurement = await page.evaluate(async () => {
    const waitForElement = async (selector: string): Promise<number> => {
      while (!document.querySelector(selector)) await new Promise((resolve) => setTimeout(resolve, 2));
      return performance.now() / 1000;
    };
    const loadSeconds = await waitForElement("#solve:enabled");
    document.getElementById("solve")?.click();
    const seconds = await waitForElement("#playback:not([hidden])");
    const [length, lowerBound = length] = document.getElementById("status")?.innerText.match(/\d+/g)?.map(Number) ?? [];
    return { loadSeconds, seconds, length, lowerBound };
  });
  await page.close();
  return measurement;
}

function computeMean(values: number[]): number {
  return values.reduce((sum, value) => sum + value) / values.length;
}

function formatTimings(seconds: number[]): string {
  const sorted = seconds.toSorted((a, b) => a - b);
  return `median ${sorted[sorted.length >> 1].toFixed(3)} s, worst ${Math.max(...sorted).toFixed(3)} s`;
}

function formatSummary(runs: native.Measurement[], optimalLengths?: number[]): string {
  const provenCount = runs.filter((run) => run.length === run.lowerBound).length;
  const excessPercentages = runs.map(
    (run, index) => 100 * (run.length / (optimalLengths?.[index] ?? run.lowerBound) - 1),
  );
  return [
    formatTimings(runs.map((run) => run.seconds)),
    `${provenCount} of ${runs.length} proven, mean length ${computeMean(runs.map((run) => run.length)).toFixed(1)}`,
    `${computeMean(excessPercentages).toFixed(1)}% above the ${optimalLengths ? "optimum" : "lower bound"}, worst ${Math.max(...excessPercentages).toFixed(1)}%`,
  ].join("; ");
}

async function compareWithNative(browser: Browser, boards: string[], optimalLengths?: number[]): Promise<void> {
  const runs: PageMeasurement[] = [];
  for (const board of boards) runs.push(await measureColdSolve(browser, board));
  console.log(`cold page:   ${formatSummary(runs, optimalLengths)}`);
  console.log(`after Solve: ${formatTimings(runs.map((run) => run.seconds - run.loadSeconds))}`);
  console.log(`cold native: ${formatSummary(boards.map(native.measureSolve), optimalLengths)}`);
}

test.beforeAll(native.buildBinaries);

for (const [size, count] of Object.entries({ "3x3": 11, "4x4": 31, "5x5": 5, "10x10": 3 })) {
  test(`random ${size}`, ({ browser }) => compareWithNative(browser, native.generateBoards(size, count)));
}

test("5x5 with known optimal lengths", async ({ browser }) => {
  const path = process.env.KNOWN_5X5;
  if (!path) return test.skip();
  const lines = readFileSync(path, "utf8").trim().split("\n");
  const boards = lines.map((line) => line.split("\t")[0]);
  const optimalLengths = lines.map((line) => Number(line.split("\t")[1]));
  await compareWithNative(browser, boards, optimalLengths);
});

test("4x4 search with identical pattern databases", async ({ page }) => {
  const boards = native.generateBoards("4x4", 1000);
  await openPackagePage(page);
  const browserResult = await page.evaluate(async (boards) => {
    const { default: init, goalBoard, Solver } = await import("tileslide");
    await init();
    const solver = new Solver(2 ** 30);
    solver.prepare(goalBoard("last", 4, 4));
    const startTime = performance.now();
    const nodes = boards.reduce((sum, board) => sum + (solver.solve(board)?.nodes ?? 0), 0);
    return { seconds: (performance.now() - startTime) / 1000, nodes };
  }, boards);
  const nativeResult = native.measureSearch(boards);
  console.log(`browser: ${browserResult.seconds.toFixed(3)} s, ${browserResult.nodes} nodes`);
  console.log(`native:  ${nativeResult.seconds.toFixed(3)} s, ${nativeResult.nodes} nodes`);
  console.log(`ratio:   ${(browserResult.seconds / nativeResult.seconds).toFixed(2)}`);
});

for (const [size, typicalCount] of Object.entries({ "3x3": 10_000, "5x2": 10_000, "4x3": 1000, "4x4": 100 })) {
  test(`one call per board, ${size}`, async ({ page }) => {
    await openPackagePage(page);
    const batches = [1, typicalCount, 10 * typicalCount].map((count) => native.generateBoards(size, count).join("\n"));
    const milliseconds = await page.evaluate(async (batches) => {
      const { default: init, Solver } = await import("tileslide");
      await init();
      return batches.map((batch) => {
        const [solver, boards, startTime] = [new Solver(), batch.split("\n"), performance.now()];
        boards.forEach((board) => solver.solve(board));
        return (performance.now() - startTime).toFixed(1);
      });
    }, batches);
    console.log(`1, ${typicalCount} and ${10 * typicalCount} boards: ${milliseconds.join(", ")} ms`);
  });
}
