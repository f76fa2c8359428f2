// Start reading the page here. It draws the frame, and in that the screen which the address names.

import {
  button,
  choice,
  emptyState,
  errorState,
  field,
  link,
  openDialog,
  select,
  writingForm,
} from "./controls.js";
import { byId, div, el, fill, span } from "./dom.js";
import { keepFresh, offerPause, redraw } from "./live.js";
import { Place } from "./place.js";
import { showChanges } from "./screens/changes.js";
import { showEntities } from "./screens/entities.js";
import { showHeat } from "./screens/heat.js";
import { showItems } from "./screens/items.js";
import { showQuery } from "./screens/query.js";
import { asTyped } from "./screens/query_form.js";
import { showRequests } from "./screens/requests.js";
import { showTree } from "./screens/tree.js";
import { ask, host, Refusal, send } from "./server.js";
import { offerThemes } from "./theme.js";
import { count, databaseTitle, quantity, size } from "./wording.js";

/** @import { Answers, Index, Table } from "./answers.js" */
/** @import { Child } from "./dom.js" */

/**
 * What a screen is given.
 * @typedef {object} DatabaseContext
 * @property {Place} place
 * @property {Answers["tables"]} catalog
 * @property {<View extends keyof Answers>(view: View, more?: object) => Promise<Answers[View]>} ask
 */
/** @typedef {DatabaseContext & { table: Table, index: Index }} Context */

/** @type {Map<string, [title: string, show: (context: DatabaseContext) => Promise<Child>]>} */
const DATABASE_SCREENS = new Map([
  ["requests", ["Recent requests", showRequests]],
  ["changes", ["Changes", showChanges]],
]);

/** @type {Map<string, [title: string, show: (context: Context) => Promise<Child>]>} */
const TABLE_SCREENS = new Map([
  ["items", ["Items", showItems]],
  ["entities", ["Entities", showEntities]],
  ["query", ["Query", showQuery]],
  ["heat", ["Heat", showHeat]],
  ["tree", ["B+tree", showTree]],
]);

/**
 * Keeps the whole place, if the other database has its table and index.
 * @param {Place} place
 * @param {string} database
 */
async function switchTo(place, database) {
  const { tables } = await ask("tables", { database }).catch(() => ({ tables: [] }));
  const table = tables.find(({ name }) => name === place.get("table"));
  const db = database || null;
  if (
    place.screen === "changes" ||
    !table?.indexes.some(({ name }) => name === place.get("index"))
  ) {
    return place.to(place.screen, { db, table: table?.name, only: place.all("only") }).go();
  }
  const beside =
    place.get("beside") === `/${database}` ? `/${place.get("db")}` : place.all("beside");
  asTyped(place).with({ db, beside }).go();
}

/** @param {Place} place */
function offerFork(place) {
  const fork = async (/** @type {Record<string, string[]>} */ { name: [name] }) => {
    // Stator.Fork would replace it.
    if ((await ask("tables", { database: place.get("db") })).databases.includes(name)) {
      throw new Refusal("Nothing was forked", `There is a database named '${name}' already.`);
    }
    await send(place.get("db"), "Stator.Fork", { Name: name });
    await switchTo(place, name);
  };
  const box = el("input", { name: "name", required: true, autocomplete: "off", class: "code" });
  const note = span("muted", "A copy in memory. A write to either leaves the other as it was.");
  const actions = div("row", el("button", { class: "primary" }, "Make the fork"), note);
  openDialog("Fork this database", writingForm("stack", fork, field("Name", box), actions));
  box.focus();
}

/**
 * @param {Place} place
 * @param {Answers["tables"]} catalog
 */
function sidebar(place, { databases, unmade, tables }) {
  const onTable = TABLE_SCREENS.has(place.screen);
  const names = [...new Set([...databases, ...unmade, place.get("db")])];
  /** @type {HTMLSelectElement} */
  const picker = select(
    { id: "database", change: () => switchTo(place, picker.value) },
    names.map((name) => [name, databaseTitle(name) + (unmade.includes(name) ? " (not made)" : "")]),
    place.get("db"),
  );
  const tableChoices = tables.map(({ name, indexes }) => ({
    id: name,
    place: place.to(onTable ? place.screen : "items", { table: name }),
    label: [span("name", name), span("count", count(indexes[0].items))],
    current: onTable && name === place.get("table"),
  }));
  const activities = [...DATABASE_SCREENS].map(([screen, [label]]) => ({
    place: place.to(screen),
    label,
    current: screen === place.screen,
  }));
  return [
    div(
      "picker",
      field("Database", picker),
      button("fork", "Fork", () => offerFork(place)),
    ),
    choice("menu", "Activity", activities),
    tables.length > 0 &&
      div("tables", span("label", "Tables"), choice("menu", "Tables", tableChoices)),
  ];
}

/** @param {Context} context */
function tableHeader({ place, table, index }) {
  const { items, bytes } = table.indexes[0];
  const indexes = quantity(table.indexes.length - 1, "secondary index", "secondary indexes");
  const tabs = [...TABLE_SCREENS].map(([screen, [title]]) => ({
    place: place.to(screen, { index: index.name || null, key: place.all("key").filter(Boolean) }),
    label: title,
    current: screen === place.screen,
  }));
  const facts = span("muted", `${quantity(items, "item")} · ${size(bytes)} · ${indexes}`);
  return [div("title", el("h1", {}, table.name), facts), choice("tabs", "Screen", tabs)];
}

/** @param {Place} place */
function noTables(place) {
  const endpoint = el("code", {}, host.origin + (place.get("db") && `/db/${place.get("db")}`));
  const command = el("code", {}, "stator serve --load examples");
  const advice = host.origin
    ? ["Point an AWS client at ", endpoint, " and create one, or start ", command, "."]
    : "Send a CreateTable request, or load a file.";
  const failures = link(place.to("requests", { only: "errors" }), "See the requests that failed");
  return emptyState("This database has no tables", advice, div("row", failures));
}

/** @param {DatabaseContext} about */
async function screenAt(about) {
  const { place, catalog } = about;
  const [, showDatabase] = DATABASE_SCREENS.get(place.screen) ?? [];
  if (showDatabase) return showDatabase(about);
  const [, show] = TABLE_SCREENS.get(place.screen) ?? [];
  if (!show) throw new Refusal("Not found", `There is no screen named '${place.screen}'`);
  if (!place.get("table")) return noTables(place);

  const table = catalog.tables.find(({ name }) => name === place.get("table"));
  if (!table) throw new Refusal("Not found", `There is no table named '${place.get("table")}'`);
  const index = table.indexes.find(({ name }) => name === place.get("index"));
  if (!index) throw new Refusal("Not found", `There is no index named '${place.get("index")}'`);

  /** @type {Context["ask"]} */
  const askAbout = (view, more) =>
    about.ask(view, { table: table.name, index: index.name, ...more });
  const context = { place, catalog, table, index, ask: askAbout };
  const start = link(place.to(place.screen), "Start this screen afresh");
  return [tableHeader(context), await show(context).catch((error) => errorState(error, start))];
}

/**
 * What is drawn follows from the place and from what the server says. So a page that has `heard`
 * the same as the last need not replace it.
 * @param {Place} asked
 * @param {AbortSignal} signal
 */
async function pageAt(asked, signal) {
  /** @type {unknown[]} */
  const heard = [];
  /** @type {Context["ask"]} */
  const askAbout = async (view, more) => {
    const answer = ask(view, { database: asked.get("db"), ...more }, signal);
    heard.push(await answer.catch(String));
    return answer;
  };
  let place = asked;
  /** @type {Answers["tables"]} */
  let catalog = { databases: [""], unmade: [], tables: [] };
  /** @type {Child} */
  let screen;
  try {
    catalog = await askAbout("tables");
    place = place.with({ table: place.get("table") || catalog.tables[0]?.name });
    screen = await screenAt({ place, catalog, ask: askAbout });
  } catch (error) {
    const again = button("again", "Try again", () => asked.again());
    screen = errorState(error, again, el("a", { href: "#items" }, "Go to the start"));
  }
  const regions = [
    { id: "catalog", content: sidebar(place, catalog), heard: JSON.stringify(catalog) },
    { id: "main", content: screen, heard: JSON.stringify(heard) },
  ];
  return { place, regions };
}

let showing = new AbortController();

/**
 * The old screen stays until the new one is whole, so nothing flickers.
 * @param {Event} [event]
 */
async function render(event) {
  showing.abort();
  showing = new AbortController();
  const { signal } = showing;
  const main = byId("main");
  main.setAttribute("aria-busy", "true");
  let { place, regions } = await pageAt(Place.current(), signal);
  if (signal.aborted) return;

  const title = TABLE_SCREENS.get(place.screen)?.[0];
  const names = title ? [place.get("table"), title] : [DATABASE_SCREENS.get(place.screen)?.[0]];
  document.title = [...names, "Stator"].filter(Boolean).join(" · ");
  /** @type {HTMLDialogElement} */ (byId("dialog")).close();
  for (const { id, content } of regions) fill(byId(id), content);
  main.setAttribute("aria-busy", "false");
  // A query's next page and a tree's next state are looked at where the last one was.
  if (place.screen === "items" && event instanceof HashChangeEvent) scrollTo(0, 0);

  keepFresh(signal, async () => {
    const fresh = await pageAt(place, signal);
    if (signal.aborted) return;
    place = fresh.place;
    regions = fresh.regions.map((region, i) => {
      const isNews = region.heard !== regions[i].heard;
      return isNews && redraw(byId(region.id), region.content) ? region : regions[i];
    });
  });
}

offerThemes(byId("theme"));
offerPause(byId("pause"));
byId("skip").addEventListener("click", () => byId("main").focus());
addEventListener("hashchange", render);
render();
