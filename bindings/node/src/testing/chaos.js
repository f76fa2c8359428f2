// STATOR_CHAOS=1: reruns each test that passes, once for each fault that fits one of its calls. The
// engine knows the faults. What is left to JavaScript is to tell whose call it is, and to rerun.
//
// Only the application's calls are struck, if the test makes any: its own are set-up and read-back.
// Hooks are never struck. Each database is put back before a rerun, and afterwards is as the first
// run left it.

const { Buffer } = require("node:buffer");
const path = require("node:path");
const { stripVTControlCharacters, types } = require("node:util");

const { textOf } = require("../engine.js");
const { shared } = require("../shared.js");
const { isPassedOn, PAGE_KEYS, watchReplies } = require("./blame.js");
const { callers, Origins } = require("./origin.js");

const MOST_SHORT_PAGES = 20;
const SHOWN_CHARACTERS = 400;

/** @typedef {import("../database.js").Cell} Cell */
/** @typedef {import("../engine.js").Store} Store */
/** @typedef {import("./origin.js").Origin} Origin */
/** @typedef {{target: string, region: string, body: Uint8Array | string}} Call */

/**
 * A fault that fits one call.
 * @typedef {object} Strike
 * @property {number} number Of the call, from 1.
 * @property {string} fault
 * @property {string} [explanation]
 * @property {string} [request]
 * @property {Origin} [origin]
 */

/**
 * A test, as its runner has it.
 * @typedef {object} Test
 * @property {string} name
 * @property {() => Promise<unknown>} rerun Runs it with its hooks, and throws if it fails.
 * @property {any} expectation The state of its `expect`.
 */

/** One run of a test. While it is `shared.chaos`, every request passes through it. */
class Run {
  /** Each database as it was when the test began. @type {Map<Cell, Store>} */
  earlier = new Map();
  /** Whether the strike was made, and the code should have withstood it. */
  isFair = false;
  /** The faults that the test has asked to be spared. @type {string[]} */
  accepted = [];
  #isInTest = false;
  #hasOwnPlans = false;
  #reachedApplication = false;
  #calls = 0;
  /** @type {Strike[]} */
  #fitting = [];
  /** @type {{action: number, target: string, body: string} | undefined} */
  #struck;
  #origins;
  #stopWatching = () => {};

  /** @param {Origins} origins @param {Strike} [strike] */
  constructor(origins, strike) {
    this.#origins = origins;
    this.strike = strike;
  }

  /** Is told before anything is done to a database. @param {Cell} cell */
  note(cell) {
    if (!this.earlier.has(cell)) this.earlier.set(cell, cell.store.fork());
  }

  /** For a test that has its own plans for the calls: it injects faults, or counts requests. */
  leaveAlone() {
    this.#hasOwnPlans = true;
  }

  /** The test's own function is about to start, after its hooks. */
  enterTest() {
    this.#isInTest = true;
    this.#origins.start();
  }

  leaveTest() {
    this.#isInTest = false;
    this.#origins.stop();
    this.#stopWatching();
  }

  /** That of a request being sent. Undefined if it is not the test's. */
  origin() {
    return this.#isInTest ? this.#origins.current() : undefined;
  }

  /** @param {Store} store @param {Call} call @param {Origin} origin */
  send(store, { target, region, body: bytes }, origin) {
    const body = textOf(bytes);
    // A stale read misses only the writes of its own action, so a test's own read is never stale.
    const action = origin.isApplication ? this.#origins.action : ++this.#origins.action;
    const number = ++this.#calls;
    const Fault = this.#faultFor({ action, target, body }, origin);
    const asked = { Target: target, Body: body, Action: action, Fault };
    const reply = store.request("Stator.Private.Chaos", asked, region);
    this.#reachedApplication ||= origin.isApplication;
    for (const { Fault: fault, Explanation: explanation } of reply.Fits) {
      const request = `${target.split(".")[1]} ${body}`;
      this.#fitting.push({ number, fault, explanation, request, origin });
    }
    return { status: reply.Status, body: new Uint8Array(Buffer.from(reply.Body)), pause: 0 };
  }

  /** Those worth a rerun: each fault once for each way that the code comes to a call. */
  strikes() {
    /** @type {Map<string, Strike>} */
    const distinct = new Map();
    for (const strike of this.#hasOwnPlans ? [] : this.#fitting) {
      const isWrite =
        strike.fault === "ErrorAfterWrite" || strike.request?.startsWith("BatchWriteItem");
      const isWorthIt = strike.origin?.isApplication || (!this.#reachedApplication && isWrite);
      const key = `${strike.origin?.places} ${strike.fault}`;
      if (!isWorthIt || distinct.has(key) || this.accepted.includes(strike.fault)) continue;
      distinct.set(key, strike);
    }
    return [...distinct.values()];
  }

  /** Code that asks for no more is not at fault if it hands on a page's key, or the reply. */
  #watchReply(/** @type {Origin} */ { isApplication }) {
    let isHandedOn = false;
    const struckCall = this.#calls;
    this.#stopWatching = watchReplies((name) => {
      const author = this.#calls === struckCall && this.#origins.author();
      if (!author) return;
      isHandedOn ||= (author === "test" && isApplication) || PAGE_KEYS.includes(name);
      this.isFair = !isHandedOn;
    });
  }

  /** @param {{action: number, target: string, body: string}} call @param {Origin} origin */
  #faultFor(call, origin) {
    const [strike, struck] = [this.strike, this.#struck];
    if (!strike) return undefined;
    if (this.#calls === strike.number && (strike.origin ?? origin).places[0] === origin.places[0]) {
      this.#struck = call;
      this.isFair = strike.fault !== "ErrorAfterWrite" && strike.fault !== "ShortPage";
      if (["ShortPage", "PartialBatch"].includes(strike.fault)) this.#watchReply(origin);
      return strike.fault;
    }
    if (!struck) return undefined;
    // With retries turned off, a lost reply is only an error.
    const isRetry = call.action === struck.action || call.body === struck.body;
    if (strike.fault === "ErrorAfterWrite") this.isFair ||= isRetry;
    // The pages that follow are short too, so that a filter leaves some empty.
    const goesOn = strike.fault === "ShortPage" && call.action === struck.action;
    const isNextPage =
      call.target === struck.target && /"(ExclusiveStartKey|NextToken)"/.test(call.body);
    this.isFair ||= goesOn && isNextPage;
    return goesOn && isNextPage && this.#calls < strike.number + MOST_SHORT_PAGES
      ? strike.fault
      : undefined;
  }
}

/**
 * Gives a function that puts back an object's properties, and the contents of its maps and arrays.
 * @param {any} object
 */
function remember(object = {}) {
  const saved = Object.entries(object).map(([name, value]) => ({
    name,
    value,
    contents: types.isMap(value) || Array.isArray(value) ? [...value] : [],
  }));
  return () => {
    for (const { name, value, contents } of saved) {
      Reflect.set(object, name, value);
      if (Array.isArray(value)) value.splice(0, value.length, ...contents);
      if (!types.isMap(value)) continue;
      value.clear();
      for (const [key, held] of contents) value.set(key, held);
    }
  };
}

/** Until the returned function is called, the SDK waits no time before a retry. */
function hurryRetries() {
  const original = globalThis.setTimeout;
  globalThis.setTimeout = new Proxy(original, {
    apply(wait, self, given) {
      const file = callers()[0] ?? "";
      const isRetry = /(@smithy|aws-sdk)[\\/]/.test(file) && !/node-http-handler|waiter/.test(file);
      return isRetry ? void Promise.resolve().then(given[0]) : Reflect.apply(wait, self, given);
    },
  });
  return () => (globalThis.setTimeout = original);
}

/** Chaos, for the tests of one file. They must run one at a time. */
class Chaos {
  #tally = { tried: 0, tests: 0, unrepeatable: 0 };
  /** A finding for each test that it broke. @type {string[]} */
  #findings = [];
  /** The same, where the write was the test's own. @type {string[]} */
  #excused = [];
  #resetExpectation = () => {};
  #origins;
  #command;
  #only;

  /**
   * @param {string} runner Its command.
   * @param {string} root
   * @param {string} testPath
   * @param {Strike} [only]
   */
  constructor(runner, root, testPath, only) {
    this.#origins = new Origins(root, testPath);
    this.#command = `npx ${runner} ${quoted(path.relative(process.cwd(), testPath))}`;
    this.#only = only;
  }

  /**
   * Null unless the environment asks for it.
   * @param {string} runner @param {string} root @param {string} testPath
   */
  static ifWanted(runner, root, testPath) {
    const { STATOR_CHAOS: isOn, STATOR_FAULT: fault } = process.env;
    if (!fault)
      return isOn && !/^(0|false)$/i.test(isOn) ? new Chaos(runner, root, testPath) : null;
    const parts = /^([1-9]\d*):(\w+)$/.exec(fault);
    if (!parts) throw new Error(`STATOR_FAULT takes the likes of 3:StaleRead, not '${fault}'`);
    return new Chaos(runner, root, testPath, { number: Number(parts[1]), fault: parts[2] });
  }

  /** Comes before a test's hooks. @param {any} expectation The state of its `expect`. */
  begin(expectation) {
    shared.chaos = new Run(this.#origins, this.#only);
    this.#resetExpectation = rememberExpectation(expectation);
  }

  /**
   * Runs a test's own function.
   * @param {() => unknown} body
   */
  async watch(body) {
    const run = shared.chaos;
    const unhurry = run?.strike && hurryRetries();
    run?.enterTest();
    try {
      return await body();
    } finally {
      run?.leaveTest();
      unhurry?.();
    }
  }

  /**
   * Comes after a test's hooks. Throws if a fault breaks it.
   * @param {Test} test
   * @param {boolean} hasPassed
   */
  async end(test, hasPassed) {
    const first = /** @type {Run} */ (shared.chaos);
    const restoreExpectation = rememberExpectation(test.expectation);
    try {
      const findings = hasPassed && !this.#only ? await this.#tryFaults(test, first) : [];
      const report = findings.join("\n\n"); // Jest shows the stack, and Vitest the message.
      if (report) throw Object.assign(new Error(report), { stack: `Error: ${report}` });
    } finally {
      shared.chaos = undefined;
      this.#origins.stop();
      restoreExpectation();
      for (const store of first.earlier.values()) store.close();
    }
  }

  /** Some lines about the file, for when its tests are over. */
  summary() {
    if (this.#only) return "";
    const { tried, tests, unrepeatable } = this.#tally;
    const broke = this.#findings.length;
    const unjudged = unrepeatable
      ? ` Tests not judged, as a plain rerun fails too: ${unrepeatable}.`
      : "";
    const counts = `Faults tried: ${tried}, in tests: ${tests}. Faults that broke a test: ${broke}.`;
    return [
      `Stator chaos. ${counts}${unjudged}\n`,
      counted("Findings, with the tests that each broke:", this.#findings),
      counted("Not counted, as the code only passed on the test's own write:", this.#excused),
    ].join("");
  }

  /** @param {Test} test @param {Run} first */
  async #tryFaults(test, first) {
    /** @type {Map<string, string>} */
    const findings = new Map();
    /** @type {Set<string>} */
    const excused = new Set();
    const strikes = first.strikes();
    if (strikes.length > 0) ++this.#tally.tests;
    for (const strike of strikes) {
      const { fault, origin, request = "" } = strike;
      const finding = `${fault} at ${origin?.places[0]} (${request.split(" ")[0]})`;
      if (findings.has(finding)) continue;
      ++this.#tally.tried;
      if (!(await this.#attempt(test, first, strike))) continue;
      if (await this.#attempt(test, first)) {
        ++this.#tally.unrepeatable;
        return [];
      }
      // A test that fails now and then by itself is not blamed.
      const failure = await this.#attempt(test, first, strike);
      if (!failure) continue;
      if (isPassedOn(strike, this.#origins)) excused.add(finding);
      else findings.set(finding, this.#describe(test, strike, failure));
    }
    this.#findings.push(...findings.keys());
    this.#excused.push(...excused);
    return [...findings.values()];
  }

  /**
   * Gives the failure's message, or "".
   * @param {Test} test
   * @param {Run} first
   * @param {Strike} [strike]
   */
  async #attempt(test, first, strike) {
    const latest = [...first.earlier].map(([cell, earlier]) => {
      const { store } = cell;
      cell.store = earlier.fork();
      return { cell, store };
    });
    const run = (shared.chaos = new Run(this.#origins, strike));
    this.#resetExpectation();
    if (test.expectation.snapshotState) test.expectation.snapshotState._updateSnapshot = "none";
    try {
      await test.rerun();
      return "";
    } catch (error) {
      return run.isFair || !strike ? String(error) || "failed" : "";
    } finally {
      for (const store of run.earlier.values()) store.close();
      for (const { cell, store } of latest) {
        cell.store.close();
        cell.store = store;
      }
    }
  }

  /** @param {Test} test @param {Strike} strike @param {string} failure */
  #describe(test, { number, fault, explanation, request, origin }, failure) {
    const result = stripVTControlCharacters(failure).replace(/\s+/g, " ");
    const pattern = quoted(test.name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + "$");
    return [
      `${fault}: ${explanation}`,
      `  call:   ${request?.slice(0, SHOWN_CHARACTERS)}`,
      `  from:   ${origin?.places[0]}`,
      `  result: ${result.slice(0, SHOWN_CHARACTERS)}`,
      `  repeat: STATOR_FAULT=${number}:${fault} ${this.#command} -t ${pattern}`,
    ].join("\n");
  }
}

/** Both runners count assertions and number snapshots, and a rerun must not add to either. */
function rememberExpectation(/** @type {any} */ expectation) {
  const restorers = [remember(expectation), remember(expectation.snapshotState)];
  return () => restorers.forEach((restore) => restore());
}

/** A line for each finding, the commonest first. @param {string} heading @param {string[]} all */
function counted(heading, all) {
  const lines = [...new Set(all)]
    .map((finding) => ({ finding, tests: all.filter((each) => each === finding).length }))
    .sort((left, right) => right.tests - left.tests)
    .map(({ finding, tests }) => `${String(tests).padStart(5)}  ${finding}\n`);
  return lines.length > 0 ? `${heading}\n${lines.join("")}` : "";
}

/** For a POSIX shell. @param {string} text */
function quoted(text) {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

module.exports = { Chaos, Run };
