// Packs the inspector's page, the WebAssembly module, its licences and some examples into one file:
//
//   node pack.mjs OUTPUT.html bindings/node/dist EXAMPLE.json...
//
// One file asks for nothing more, so it works from any path of any host. It works from a disk too,
// where a browser would refuse to import a script or to fetch the module.

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { argv } from "node:process";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

const [output, dist, ...examples] = argv.slice(2);
const here = path.dirname(fileURLToPath(import.meta.url));
const page = path.join(here, "../page");

/** @param {string[]} parts */
const read = (...parts) => readFileSync(path.join(...parts), "utf8");

/** @param {string} text */
const hashOf = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** The page's modules as one script. */
async function bundle() {
  const tools = createRequire(path.join(here, "../../../tests/package.json"));
  const { build } = await import(pathToFileURL(tools.resolve("rolldown")).href);
  const input = path.join(here, "start.js");
  const built = await build({ input, cwd: here, write: false, output: { format: "iife" } });
  return String(built.output[0].code);
}

const licences = readdirSync(path.join(dist, "licenses")).map((name) => [
  path.parse(name).name,
  read(dist, "licenses", name),
]);
const contents = JSON.stringify({
  module: gzipSync(readFileSync(path.join(dist, "stator.wasm")), { level: 9 }).toString("base64"),
  examples: Object.fromEntries(examples.map((file) => [path.basename(file), read(file)])),
  licences: Object.fromEntries(licences),
}).replaceAll("<", "\\u003c");

const html = read(page, "index.html");
const STYLE_SHEET = /\s*<link rel="stylesheet" href="\/ui\/(.+?)">/g;
const sheets = [...html.matchAll(STYLE_SHEET)].map(([, name]) => read(page, name));
const style = sheets.join("") + read(here, "playground.css");
const script = `${read(dist, "stator.js")}\n${await bundle()}`;
if (/<\/script|<!--/i.test(script)) throw new Error("The script holds markup that would end it");

// As strict as the server's policy in inspector.h. The page can connect to nothing.
const policy =
  `default-src 'none'; script-src ${hashOf(script)} 'wasm-unsafe-eval'; ` +
  `style-src ${hashOf(style)}; img-src data:; base-uri 'none'; form-action 'none'; ` +
  "require-trusted-types-for 'script'; trusted-types 'none'";
const head = `<meta http-equiv="Content-Security-Policy" content="${policy}"><style>${style}</style>`;
const data = `<script id="contents" type="application/json">${contents}</script>`;

mkdirSync(path.dirname(output), { recursive: true });
writeFileSync(
  output,
  html
    .replace(STYLE_SHEET, "")
    .replaceAll("/ui/icon.svg", `data:image/svg+xml,${encodeURIComponent(read(page, "icon.svg"))}`)
    .replace(/<script .*<\/script>/, () => head)
    .replace("</body>", () => `${data}<script>${script}</script></body>`),
);
