/** The page object and its fixture, which fails a test on any script error, console error or cross-origin request. */

import { expect, test as base, type Locator, type Page } from "@playwright/test";

/** The optimal solution has 19 moves. */
export const SAMPLE_BOARD = "2,3,4/1,5,0/7,6,8";
export const SOLVED_BOARD = "1,2,3/4,5,6/7,8,0";

export class AppPage {
  readonly status: Locator;
  readonly tiles: Locator;

  constructor(readonly page: Page) {
    this.status = page.getByRole("status");
    this.tiles = page.getByRole("group", { name: "Board", exact: true }).getByRole("button");
  }

  async openBoard(board?: string): Promise<void> {
    await this.page.goto(board === undefined ? "/" : `/#board=${board}`);
    await expect(this.tiles.first()).toBeVisible();
  }

  getButton(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  getTile(tile: number): Locator {
    return this.getButton(new RegExp(`^Tile ${tile},`));
  }

  getTileInput(row: number, column: number): Locator {
    return this.page.getByRole("textbox", { name: `row ${row}, column ${column}`, exact: true });
  }

  async selectOption(label: string, option: string): Promise<void> {
    await this.page.getByRole("combobox", { name: label }).selectOption({ label: option });
  }

  async submitDialog(text: string): Promise<void> {
    await this.page.getByRole("dialog").getByRole("textbox").fill(text);
    await this.getButton("Use it").click();
  }

  async pasteText(text: string): Promise<void> {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.page.keyboard.press("ControlOrMeta+v");
  }

  async expectBoard(board: string): Promise<void> {
    await expect(this.tiles).toHaveText(board.split(/[,/]/).map((tile) => (tile === "0" ? "" : tile)));
  }
}

export const test = base.extend<{ app: AppPage }>({
  permissions: ["clipboard-read", "clipboard-write"],
  app: async ({ page, baseURL }, use) => {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("request", (request) => request.url().startsWith(`${baseURL}/`) || errors.push(request.url()));
    await use(new AppPage(page));
    expect(errors).toEqual([]);
  },
});
