import { expect } from "@playwright/test";
import { AppPage, SAMPLE_BOARD, test } from "./app-page.ts";

test("restores the board and goal from a copied link", async ({ app, page, context }) => {
  await app.openBoard("1,2,3/8,4,0/7,6,5");
  await app.selectOption("Goal", "Snail");
  await app.getTile(3).click();
  await app.getButton("Copy link").click();
  await expect(app.getButton("Link copied")).toBeVisible();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(new URL(link).hash).toBe("#board=1,2,0/8,4,3/7,6,5&goal=snail");

  const secondApp = new AppPage(await context.newPage());
  await secondApp.page.goto(link);
  await secondApp.getButton("Solve").click();
  await expect(secondApp.status).toContainText("2 moves");
});

test("keeps the start board in the URL during playback", async ({ app, page }) => {
  await app.openBoard(SAMPLE_BOARD);
  await app.getButton("Solve").click();
  await app.getButton("Skip to the end").click();
  await page.reload();
  await app.expectBoard(SAMPLE_BOARD);
});

test("loads the board and custom goal when the URL fragment changes", async ({ app }) => {
  await app.openBoard(SAMPLE_BOARD);
  await app.openBoard("1,2/3,0&goal=1,2/0,3");
  await app.expectBoard("1,2/3,0");
  await app.getButton("Hint").click();
  await expect(app.status).toContainText("Slide 3 right");
});

for (const [boardParameter, expectedError] of [
  ["1,2,3/4,5,6/7,7,0", "Tile 7 appears twice"],
  ["1,2/0,<i>0", "`<i>0`"],
  ["%E0%A4%A", "Expected a board such as"],
  [`${SAMPLE_BOARD}&goal=spiral`, "Expected last, first, snail, rows, fringe or a board, found `spiral`"],
]) {
  test(`reports the invalid link ${boardParameter} as plain text`, async ({ app, page }) => {
    await app.openBoard(boardParameter);
    await expect(app.status).toContainText("The link is broken");
    await expect(app.status).toContainText(expectedError);
    await expect(page.locator("i")).toHaveCount(0);
    await expect(app.getButton("Solve")).toBeEnabled();
  });
}
