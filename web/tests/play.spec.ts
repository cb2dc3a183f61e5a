import { expect } from "@playwright/test";
import { SAMPLE_BOARD, SOLVED_BOARD, test } from "./app-page.ts";

test("slides tiles by click and arrow key, and ignores illegal moves", async ({ app, page }) => {
  await app.openBoard(SOLVED_BOARD);
  await app.getTile(1).click();
  await page.keyboard.press("ArrowLeft");
  await app.expectBoard(SOLVED_BOARD);
  await app.getTile(7).click();
  await app.expectBoard("1,2,3/4,5,6/0,7,8");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  await expect(app.status).toContainText("You got there in 4 moves.");
});

test("reaches the goal by hints after a move off the plan", async ({ app, page }) => {
  await app.openBoard(SAMPLE_BOARD);
  await app.getButton("Hint").click();
  await expect(app.status).toContainText("Slide 4 down");
  await app.getTile(4).click();
  await app.getButton("Hint").click();
  await expect(app.status).toContainText("18 moves left");

  await page.keyboard.press("ArrowUp");
  for (let remainingMoves = 19; remainingMoves > 0; remainingMoves--) {
    await app.getButton("Hint").click();
    await expect(app.status).toContainText(new RegExp(`\\D${remainingMoves} moves? left`));
    await page.locator("[data-direction]").click();
  }
  await expect(app.status).toContainText("Solved!");
});

test("keeps the solution until a move leaves its path", async ({ app, page }) => {
  await app.openBoard(SAMPLE_BOARD);
  await app.getButton("Solve").click();
  await page.locator("[data-direction]").click();
  await expect(page.getByText("Move 2 of 19")).toBeVisible();
  await app.getTile(4).click();
  await app.getTile(8).click();
  await expect(app.getButton("Next move")).toBeHidden();
  await expect(app.getButton("Solve")).toBeEnabled();
});

test("supports keyboard-only operation", async ({ app, page }) => {
  await app.openBoard("1,2,3/4,5,6/0,7,8");
  for (const name of ["Copy link", "Slide", "Type", "Swap", "Paste a board", undefined, "Solve"]) {
    await page.keyboard.press("Tab");
    await expect(name ? app.getButton(name) : page.getByRole("group", { name: "Board", exact: true })).toBeFocused();
  }
  await page.keyboard.press("Enter");
  await expect(app.getButton("Next move")).toBeFocused();
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await app.expectBoard(SOLVED_BOARD);
});

test.describe("on a 320px mobile viewport", () => {
  test.use({ viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true });

  test("slides tiles by touch and has no horizontal overflow up to 10x10", async ({ app, page }) => {
    const getScrollWidth = (): Promise<number> => page.evaluate(() => document.documentElement.scrollWidth);
    await app.openBoard(SAMPLE_BOARD);
    await app.getTile(4).tap();
    await app.getButton("Solve").tap();
    await expect(app.status).toContainText("18 moves");
    expect(await getScrollWidth()).toBe(320);
    await app.selectOption("Columns", "10");
    await app.selectOption("Rows", "10");
    expect(await getScrollWidth()).toBe(320);
  });
});
