import { defineConfig } from "@playwright/test";
import which from "which";

const PORT = 4319;

export default defineConfig({
  projects: [
    { name: "tests", testDir: "tests", timeout: 120_000 },
    { name: "bench", testDir: "bench", testMatch: "*.bench.ts", timeout: 0 },
  ],
  workers: 1,
  reporter: "list",
  // A high timeout prevents spurious failures under CPU load.
  expect: { timeout: 60_000 },
  use: {
    baseURL: `http://127.0.0.1:${PORT}`,
    launchOptions: {
      // If this is undefined, Playwright uses the browser from `npx playwright install chromium`.
      executablePath: process.env.CHROMIUM ?? which.sync("chromium", { nothrow: true }) ?? undefined,
      args: ["--disable-quic"],
    },
  },
  webServer: { command: `npm run serve -- --port ${PORT} --strictPort`, url: `http://127.0.0.1:${PORT}` },
});
