// Run in a folder that holds the npm packages. Writes bundle.cpp there: the page, split where its data goes.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const sources = dirname(fileURLToPath(import.meta.url));
const packages = resolve("node_modules");
const esbuild = createRequire(join(packages, "_"))("esbuild");

const { outputFiles } = await esbuild.build({
  entryPoints: [join(sources, "main.ts"), join(sources, "styles/page.css")],
  bundle: true,
  minify: true,
  target: "es2022",
  nodePaths: [packages],
  outdir: "bundled",
  write: false,
});
const bundled = (extension) => outputFiles.find((file) => file.path.endsWith(extension)).text;
const parts = {
  notices: `This page includes uPlot.\n\n${readFileSync(join(packages, "uplot/LICENSE"), "utf8")}`,
  styles: `<style>${bundled(".css")}</style>`,
  script: `<script>${bundled(".js")}</script>`,
};
const [before, after] = readFileSync(join(sources, "page.html"), "utf8")
  .replace(/\{\{(notices|styles|script)\}\}/g, (_, name) => parts[name])
  .split("{{data}}");

const constant = (name, text) => `const std::string_view ${name} = R"heapscope(${text})heapscope";\n`;
writeFileSync(
  "bundle.cpp",
  `#include "render/page/bundle.h"\nnamespace heapscope {\n${constant("page_before_data", before)}${constant("page_after_data", after)}}\n`,
);
