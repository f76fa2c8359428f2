// Where a table's traffic goes.

import { choice, emptyState, link, listing, meter, section } from "../controls.js";
import { div, el, span, svg } from "../dom.js";
import { keyTexts, showKey } from "../values.js";
import { amount, count, indexTitle, percent, quantity } from "../wording.js";

/** @import { Heat, Index } from "../answers.js" */
/** @import { Context } from "../main.js" */

const RECENT_SECONDS = 10;
const KEYS_SHOWN = 15;

/** @param {number[]} rates */
function sparkline(rates) {
  const top = Math.max(1, ...rates);
  const points = rates.map((rate, i) => `${i / (rates.length - 1)},${1 - rate / top}`).join(" ");
  const frame = { class: "sparkline", viewBox: "0 0 1 1", preserveAspectRatio: "none" };
  const area = svg("polygon", { points: `0,1 ${points} 1,1` });
  return svg("svg", { ...frame, "aria-hidden": "true" }, area, svg("polyline", { points }));
}

/** @param {Heat} heat */
function indexCard(heat) {
  const { rates } = heat;
  const units = `${amount(heat.readUnits)} read and ${amount(heat.writeUnits)} write units`;
  return [
    div(
      "row spread",
      el("h3", {}, indexTitle(heat.name)),
      heat.throttled > 0 && span("tag bad", `${count(heat.throttled)} throttled`),
    ),
    div(
      "rate",
      el("strong", {}, count(rates[rates.length - 1])),
      span("muted", " in the last second"),
    ),
    sparkline(rates),
    div("muted", `${quantity(heat.requests, "request")}: ${units}`),
  ];
}

/** @param {number[]} shards */
function shardChart(shards) {
  const top = Math.max(1, ...shards);
  const all = shards.reduce((sum, requests) => sum + requests);
  const bars = shards.map((requests, shard) => {
    const title = `Shard ${shard}: ${quantity(requests, "request")}, ${percent(requests, all)}`;
    const bar = el("span", { class: "bar", "--part": requests / top });
    return el("li", { title, "aria-label": title }, bar, span("tick", String(shard)));
  });
  const busiest = `Shard ${shards.indexOf(top)} has ${percent(top, all)}, and an even share is ${percent(1, shards.length)}`;
  return section("By shard", all > 0 && busiest, el("ol", { class: "card shards" }, bars));
}

/**
 * @param {Context} context
 * @param {Index} index
 * @param {Heat} heat
 * @param {boolean} throttles
 */
function keyListing({ place }, index, heat, throttles) {
  const rows = heat.keys.slice(0, KEYS_SHOWN).map(({ key, shard, ...traffic }) => {
    const items = place.to("items", {
      index: index.name || null,
      key: keyTexts(index.partition, key),
    });
    return [
      link(items, showKey(index.partition, key)),
      [meter(traffic.requests, heat.requests), percent(traffic.requests, heat.requests)],
      ...[shard, traffic.requests, ...(throttles ? [traffic.throttled] : [])].map(count),
      ...[traffic.readUnits, traffic.writeUnits].map(amount),
    ];
  });
  const headings = [
    "Partition key",
    "Share",
    ">Shard",
    ">Requests",
    ...(throttles ? [">Throttled"] : []),
    ">Read units",
    ">Write units",
  ];
  return section(
    "By key",
    "Estimated from a sample, once there are thousands of requests a second",
    listing(headings, rows),
  );
}

/** @param {Context} context */
export async function showHeat(context) {
  const { place, table } = context;
  // A local index's traffic counts as its table's.
  const index = context.index.kind === "local" ? table.indexes[0] : context.index;
  const recent = place.get("window") === "recent";

  const seconds = recent ? RECENT_SECONDS : undefined;
  const { indexes, throttles } = await context.ask("heat", { seconds });
  const cards = indexes.map((heat) => ({
    place: place.with({ index: heat.name || null, key: null }),
    label: indexCard(heat),
    current: heat.name === index.name,
  }));
  const chosen = indexes.find(({ name }) => name === index.name);
  const model = throttles
    ? "A throttled request counts against the table or index that refused it."
    : [
        "The capacity model is off, so it throttles nothing. ",
        el("code", {}, "serve --capacity aws"),
        " turns it on.",
      ];
  const windows = choice("segments", "Window", [
    { label: "Since the start", place: place.with({ window: null }), current: !recent },
    {
      label: `Last ${RECENT_SECONDS} seconds`,
      place: place.with({ window: "recent" }),
      current: recent,
    },
  ]);
  return [
    div("row spread", windows, span("muted", model)),
    choice("heat-cards", "Index", cards),
    chosen?.keys.length
      ? [shardChart(chosen.shards), keyListing(context, index, chosen, throttles)]
      : emptyState(
          "No key has been used",
          "Reads and writes by key appear here as they come. A Scan has no key.",
        ),
  ];
}
