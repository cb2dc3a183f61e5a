import { defineConfig } from "vite";

// Relative URLs allow the built page to be served from any directory.
export default defineConfig({ base: "./", preview: { host: "127.0.0.1" } });
