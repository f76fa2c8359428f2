// The items in which a database differs from another: for a fork, from its parent.

import { emptyState, field, listing, pageOf, pager, select } from "../controls.js";
import { div, el, span } from "../dom.js";
import { changedNames } from "../item_dialog.js";
import { showKey, showValue, wholeKey } from "../values.js";
import { databaseTitle } from "../wording.js";

/** @import { Change, Table } from "../answers.js" */
/** @import { DatabaseContext } from "../main.js" */

/**
 * @param {Table[]} tables
 * @param {Change} change
 */
function rowOf(tables, { table, key, before, after }) {
  const index = tables.find(({ name }) => name === table)?.indexes[0];
  const names = index ? wholeKey(index) : [];
  const fits = names.length > 0 && names.every(({ name }) => Object.hasOwn(key, name));
  const attributes = fits ? names : Object.keys(key).map((name) => ({ name }));
  const lines = changedNames(before ?? key, after ?? key).map((name) => {
    const [old, fresh] = [before, after].map(
      (item) => item && Object.hasOwn(item, name) && showValue(item[name]),
    );
    const values = [old && el("del", {}, old), fresh && el("ins", {}, fresh)];
    return div("row", span("value muted", name), values);
  });
  const [tone, verb] = !before ? ["good", "added"] : !after ? ["bad", "deleted"] : ["", "changed"];
  return [span(`tag ${tone}`, verb), table, showKey(attributes, key), lines];
}

/** @param {DatabaseContext} context */
export async function showChanges({ place, catalog, ask }) {
  const others = catalog.databases.filter((name) => name !== place.get("db"));
  const usual = others.find((name) => name === catalog.parent) ?? others[0];
  const beside = place.get("beside") ? place.get("beside").slice(1) : usual;
  const title = div(
    "title",
    el("h1", {}, "Changes"),
    span("muted", "Between the two as they are now"),
  );
  if (beside === undefined) {
    return [title, emptyState("There is no other database", "Fork makes one to compare.")];
  }
  const change = () => place.with({ beside: picker.value, after: null }).go();
  /** @type {HTMLSelectElement} */
  const picker = select(
    { id: "beside", change },
    others.map((name) => [
      `/${name}`,
      databaseTitle(name) + (name === catalog.parent ? ", its parent" : ""),
    ]),
    `/${beside}`,
  );
  const { changes, count } = await ask("changes", { beside, skip: pageOf(place).seen });
  const rows = changes.map((each) => rowOf(catalog.tables, each));
  const more = pageOf(place).seen + rows.length < count;
  return [
    title,
    div("row inline", field("Against", picker)),
    rows.length > 0
      ? listing(["", "Table", "Key", "Attributes"], rows)
      : emptyState("No item differs", "A write to either database appears here."),
    pager(place, { next: more, covered: rows.length, total: count }),
  ];
}
