import { expect } from "@playwright/test";
import { SAMPLE_BOARD, SOLVED_BOARD, test } from "./app-page.ts";

test("starts with a solvable 3x3 board", async ({ app }) => {
  await app.openBoard();
  await expect(app.tiles).toHaveCount(9);
  await expect(app.getButton("Solve")).toBeEnabled();
});

for (const [keys, board] of [
  ["234150768", SAMPLE_BOARD],
  ["2 3 4 1 5 x 7 6 8", SAMPLE_BOARD],
  ["1 2 3 4 5 6 7 8 9 10 11 12 13 0 14 15", "1,2,3,4/5,6,7,8/9,10,11,12/13,0,14,15"],
]) {
  test(`accepts the typed input ${keys}`, async ({ app, page }) => {
    await app.openBoard();
    const side = String(board.split("/").length);
    await app.selectOption("Columns", side);
    await app.selectOption("Rows", side);
    await app.getButton("Type").click();
    await page.keyboard.type(keys);
    await app.getButton("Solve").click();
    await app.expectBoard(board);
  });
}

test("reports duplicate, out-of-range and missing tiles until they are corrected", async ({ app, page }) => {
  await app.openBoard(SAMPLE_BOARD);
  await app.getButton("Type").click();
  await app.getTileInput(1, 1).fill("4");
  await app.getTileInput(3, 3).fill("12");
  await expect(app.status).toContainText("Repeated: 4. Too high: 12. Missing: 2 and 8.");
  await expect(page.locator("[aria-invalid=true]")).toHaveCount(3);
  await expect(app.getTileInput(1, 3)).toHaveAttribute("aria-invalid", "true");
  await expect(app.getButton("Solve")).toBeDisabled();

  await app.getTileInput(1, 1).fill("2");
  await app.getTileInput(3, 3).fill("");
  await expect(app.getTileInput(3, 3)).toHaveAttribute("placeholder", "?");
  await app.getTileInput(3, 3).fill("8");
  await expect(app.getButton("Solve")).toBeEnabled();
});

test("clears the grid and focuses the first cell", async ({ app }) => {
  await app.openBoard(SAMPLE_BOARD);
  await app.getButton("Type").click();
  await app.getButton("Clear").click();
  await expect(app.status).toContainText("Missing: 1, 2, 3, 4, 5, 6, 7 and 8.");
  await expect(app.getTileInput(1, 1)).toBeFocused();
});

test("swaps tiles by click and by keyboard", async ({ app, page }) => {
  await app.openBoard(SOLVED_BOARD);
  await app.getButton("Swap").click();
  await app.getTile(1).click();
  await app.getTile(8).click();
  await app.expectBoard("8,2,3/4,5,6/7,1,0");
  for (const key of ["Enter", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await app.expectBoard("8,2,3/4,1,6/7,5,0");
});

test("reports a parity error and applies the suggested swap", async ({ app }) => {
  await app.openBoard("1,2,3/4,5,6/8,7,0");
  await expect(app.status).toContainText("No solution");
  await expect(app.status).toContainText("1 inversion (odd)");
  await expect(app.getButton("Solve")).toBeDisabled();
  await app.getButton("Swap 8 and 7").click();
  await app.expectBoard(SOLVED_BOARD);
});

test("accepts pasted boards in the command-line formats", async ({ app }) => {
  await app.openBoard(SOLVED_BOARD);
  for (const [text, board] of [
    ["2 3 4 1 5 x 7 6 8", SAMPLE_BOARD],
    ["[[4, 1, 2], [5, 0, 3]]", "4,1,2/5,0,3"],
    ["# mine\n2\n1 .\n3 2\n", "1,0/3,2"],
  ]) {
    await app.pasteText(text);
    await app.expectBoard(board);
  }
});

test("reads a labelled goal from pasted text", async ({ app, page }) => {
  await app.openBoard(SAMPLE_BOARD);
  await app.pasteText("Start:\n1 2\n3 0\nGoal:\n1 2\n0 3");
  await expect(page).toHaveURL(/#board=1,2\/3,0&goal=1,2\/0,3$/);
});

test("rejects invalid pasted text and keeps the board", async ({ app, page }) => {
  await app.openBoard(SAMPLE_BOARD);
  await app.pasteText("1 2 3 4 4 6 5 8 x");
  await expect(app.status).toContainText("Tile 4 appears twice and tile 7 is missing.");

  await app.getButton("Paste a board").click();
  for (const [text, expectedError] of [
    ["", "Expected a board such as"],
    ["1 2 3 4 5 0", /separate the rows with `\/`\.$/],
    ["1 2 3/4 <b>5 6/7 8 0", "(`<b>5`, `0`)"],
    [Array.from({ length: 121 }, (_, tile) => tile).join(" "), "the page goes up to 10x10"],
  ] as const) {
    await app.submitDialog(text);
    await expect(page.getByRole("alert")).toContainText(expectedError);
  }
  await app.getButton("Close").click();
  await app.expectBoard(SAMPLE_BOARD);
});

test("shuffles on resize and limits the solution length of an easy board", async ({ app }) => {
  await app.openBoard();
  await app.selectOption("Columns", "10");
  await app.selectOption("Rows", "10");
  await expect(app.tiles).toHaveCount(100);
  await app.selectOption("Columns", "2");
  await app.selectOption("Rows", "4");
  await app.selectOption("Difficulty", "Easy");
  await app.getButton("Shuffle").click();
  await app.getButton("Solve").click();
  await expect(app.status.getByRole("heading")).toHaveText(/^[1-7] moves?$/);
});
