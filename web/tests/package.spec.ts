import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { openPackagePage } from "./package-page.ts";

test.beforeEach(({ page }) => openPackagePage(page));

test("prints the documented output for the example in docs/web.md", async ({ page }) => {
  const [, example] = /```js\n(.*?)```/s.exec(readFileSync("../docs/web.md", "utf8")) ?? [];
  const expectedOutput = [...example.matchAll(/console\.log.* \/\/ (.*)/g)].map(([, output]) => output);
  const actualOutput: string[] = [];
  page.on("console", (message) => message.type() === "log" && actualOutput.push(message.text()));
  await page.addScriptTag({ type: "module", content: example });
  expect(expectedOutput).not.toEqual([]);
  await expect.poll(() => actualOutput).toEqual(expectedOutput);
});

test("throws descriptive errors for invalid arguments and remains usable", async ({ page }) => {
  const results = await page.evaluate(async () => {
    const { default: init, Solver, shuffle } = await import("tileslide");
    await init();
    const solver = new Solver();
    const calls = [
      (): unknown => solver.solve([[1, 2], [0]]),
      (): unknown => solver.solve([]),
      (): unknown => solver.solve(7 as never),
      (): unknown => solver.solve("1 2/3 0", { goal: "1 2 3/4 5 0" }),
      (): unknown => solver.solve("1 2/3 0", { timeLimit: -1 }),
      (): unknown => shuffle("1 2/3 0", 1, -1),
      (): unknown => solver.solve("2 1/3 0"),
      (): unknown => solver.solve("1 2/0 3")?.moves,
    ];
    return calls.map((call) => {
      try {
        return call();
      } catch (error) {
        return String(error);
      }
    });
  });
  expect(results).toEqual([
    expect.stringContaining("expected 2 cells in each row, found 1"),
    expect.stringContaining("cannot be 0x0"),
    expect.stringContaining("a board is a text or an array"),
    expect.stringContaining("the goal is 3x2"),
    expect.stringContaining("negative"),
    expect.stringContaining("negative"),
    undefined,
    "r",
  ]);
});

test("allows a progress callback to use the same solver during a table build", async ({ page }) => {
  const { nestedMoves, moves } = await page.evaluate(async () => {
    const { default: init, goalBoard, shuffle, Solver } = await import("tileslide");
    await init();
    const solver = new Solver();
    const board = shuffle(goalBoard("last", 4, 3), 1);
    let nestedMoves: string | undefined;
    const solution = solver.solve(board, {}, ({ phase }) => {
      if (phase === "building") nestedMoves ??= solver.solve(board)?.moves;
    });
    return { nestedMoves, moves: solution?.moves };
  });
  expect(moves).toMatch(/^[udlr]+$/);
  expect(nestedMoves).toBe(moves);
});

test("solves every size from 2x2 to 10x10, cycling through the named goals", async ({ page }) => {
  const results = await page.evaluate(async () => {
    const { default: init, goalBoard, shuffle, slide, Solver } = await import("tileslide");
    await init();
    const solver = new Solver();
    const sides = [2, 3, 4, 5, 6, 7, 8, 9, 10];
    return sides.flatMap((width) =>
      sides.map((height) => {
        const goal = goalBoard(["last", "first", "snail"][(width + height) % 3], width, height);
        const board = shuffle(goal, 1);
        const steps = solver.solve(board, { goal, timeLimit: 0.05 })?.steps ?? [];
        return { goal, finalBoard: steps.reduce((current, step) => slide(current, step.direction), board) };
      }),
    );
  });
  expect(results.map(({ finalBoard }) => finalBoard)).toEqual(results.map(({ goal }) => goal));
});
