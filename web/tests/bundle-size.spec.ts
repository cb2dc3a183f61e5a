import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";

test("keeps the gzipped bundle under 500 KB", () => {
  const files = readdirSync("dist", { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const gzippedBytes = files.reduce(
    (sum, file) => sum + gzipSync(readFileSync(join(file.parentPath, file.name))).length,
    0,
  );
  console.log(`${(gzippedBytes / 1000).toFixed(0)} KB with gzip`);
  expect(files.map((file) => file.name)).toContainEqual(expect.stringMatching(/\.wasm$/));
  expect(gzippedBytes).toBeLessThan(500_000);
});
