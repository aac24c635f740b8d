// Usage: node bundle.js SOURCE_FOLDER OUT
// Writes the page, without its data, as a C++ string literal. It runs beside node_modules.
import { build } from "esbuild";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { argv } from "node:process";

const [sources, out] = argv.slice(2);
const modules = resolve("node_modules");
const read = (...path) => readFileSync(join(...path), "utf8");

const { outputFiles, metafile } = await build({
  entryPoints: [join(sources, "main.tsx"), join(sources, "style/page.css")],
  nodePaths: [modules],
  outdir: ".",
  write: false,
  metafile: true,
  bundle: true,
  minify: true,
  target: "es2022",
});
const bundled = (suffix) => outputFiles.find(({ path }) => path.endsWith(suffix)).text;
const script = bundled(".js");

const libraries = new Set(
  Object.keys(metafile.inputs).flatMap((path) => /node_modules\/([^/]+)/.exec(path)?.[1] ?? []),
);
const notices = [...libraries].sort().map((name) => `${name}\n\n${read(modules, name, "LICENSE")}`);

const parts = {
  SCRIPT: script,
  SCRIPT_HASH: createHash("sha256").update(script).digest("base64"),
  STYLE: bundled(".css"),
  NOTICES: notices.join("\n").replaceAll("\r", ""),
};
const page = read(sources, "page.html").replace(
  /@([A-Z_]+)@/g,
  (slot, name) => parts[name] ?? slot,
);
writeFileSync(out, `R"page(${page})page"\n`);
