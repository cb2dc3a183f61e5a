import type { Page } from "@playwright/test";

/** Opens an empty page on which `import "tileslide"` resolves to the built package. */
export async function openPackagePage(page: Page): Promise<void> {
  const imports = { tileslide: "/package/tileslide.js" };
  await page.route("/package/", (route) =>
    route.fulfill({
      contentType: "text/html",
      body: `<script type="importmap">${JSON.stringify({ imports })}</script>`,
    }),
  );
  for (const file of ["tileslide.js", "tileslide_bg.wasm"]) {
    await page.route(`/package/${file}`, (route) => route.fulfill({ path: `../crates/wasm/pkg/${file}` }));
  }
  await page.goto("/package/");
}
