// Makes the inspector's page a playground: the engine runs in the tab, and holds the examples.
// There is no client to use it, so the sidebar gains what a client would do.

import { announce, button, field, folded, openDialog, writingForm } from "../page/controls.js";
import { byId, div, el, span } from "../page/dom.js";
import { keyOf } from "../page/item_dialog.js";
import { Place } from "../page/place.js";
import { ask, host, Refusal, send } from "../page/server.js";
import { count } from "../page/wording.js";
import { Engine } from "./engine.js";

const SAMPLE_READS = 500;

/**
 * What pack.mjs has put in the page.
 * @type {{ module: string, examples: Record<string, string>, licences: Record<string, string> }}
 */
const contents = JSON.parse(byId("contents").textContent ?? "");

const started = Engine.start(contents.module).then((engine) => {
  for (const [path, text] of Object.entries(contents.examples)) {
    engine.load("", { path }, new TextEncoder().encode(text));
  }
  return engine;
});

host.origin = "";
host.fetch = async (path, { headers, body }) =>
  (await started).post(path, new Headers(headers).get("X-Amz-Target") ?? "", String(body));

/** @type {(label: string) => HTMLElement} */
const submit = (label) => div("row", el("button", { class: "primary" }, label));

function offerRequest() {
  const place = Place.current();
  const example = JSON.stringify({ TableName: place.get("table") || "Payroll" }, null, 2);
  const reply = el("pre", { "aria-label": "The reply", hidden: true });
  const act = async (/** @type {Record<string, string[]>} */ { operation, request }) => {
    reply.hidden = true;
    const answer = await send(place.get("db"), operation[0].trim(), JSON.parse(request[0]));
    Object.assign(reply, { textContent: JSON.stringify(answer, null, 2), hidden: false });
  };
  const operation = { name: "operation", value: "DescribeTable", required: true, class: "code" };
  const request = { name: "request", rows: 8, spellcheck: "false" };
  const form = writingForm(
    "stack",
    act,
    field("Operation, such as CreateTable, GetItem or Stator.AdvanceClock", el("input", operation)),
    field("Request, in DynamoDB's JSON", el("textarea", request, example)),
    submit("Send"),
  );
  openDialog("Send a request", form, reply);
}

/** Reads the items of the table on the screen, a few of them far more often than the rest. */
async function sendTraffic() {
  const place = Place.current();
  const database = place.get("db");
  const { tables } = await ask("tables", { database });
  const table = tables.find(({ name }) => name === place.get("table")) ?? tables[0];
  const { Items } = table ? await send(database, "Scan", { TableName: table.name }) : { Items: [] };
  if (Items.length === 0) throw new Refusal("Nothing to read", "Add an item first.");
  for (let i = 0; i < SAMPLE_READS; i++) {
    const item = Items[Math.floor(Items.length * Math.random() ** 3)];
    await send(database, "GetItem", { TableName: table.name, Key: keyOf(table, item) });
  }
  announce(`${count(SAMPLE_READS)} GetItem requests were sent.`);
  place.to("heat", { table: table.name }).go();
}

function offerFile() {
  const place = Place.current();
  const chooser = el("input", { type: "file", required: true });
  const act = async (/** @type {Record<string, string[]>} */ { table, key }) => {
    const [file] = chooser.files ?? [];
    const bytes = new Uint8Array(await file.arrayBuffer());
    const settings = { path: file.name, table: table[0].trim(), key: key[0].trim() };
    const warnings = (await started).load(place.get("db"), settings, bytes);
    const notices = warnings.map((warning) => div("notice warning", warning));
    openDialog(
      "Loaded",
      el("p", {}, `${file.name} is loaded. Its tables are in the list.`),
      notices,
    );
  };
  const key = el("input", { name: "key", placeholder: "customer:S,placed:N", class: "code" });
  const form = writingForm(
    "stack",
    act,
    field("A CSV, JSON or YAML file. It stays in this tab", chooser),
    field("Table (--table), if the file names none", el("input", { name: "table", class: "code" })),
    field("Key (--key), for a new table that the file does not define", key),
    submit("Load"),
  );
  openDialog("Load a file", form);
}

function showLicences() {
  const texts = Object.entries(contents.licences).map(([name, text]) => folded(name, text));
  openDialog("Licences", el("p", {}, "This page holds Stator and these libraries."), texts);
}

/** @type {(id: string, label: string, act: () => unknown) => HTMLElement} */
const action = (id, label, act) =>
  button(id, label, () => Promise.resolve(act()).catch(({ message }) => announce(message)), {
    class: "quiet",
  });

byId("switches").before(
  el(
    "div",
    { id: "playground" },
    span("label", "Playground"),
    action("request", "Send a request", offerRequest),
    action("traffic", "Send sample reads", sendTraffic),
    action("file", "Load a file", offerFile),
    action("licences", "Licences", showLicences),
    el("p", { class: "muted" }, "The engine runs in this tab. Reloading starts afresh."),
  ),
);
