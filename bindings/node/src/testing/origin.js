// Tells which of the user's lines a request comes from.
//
// By the time a request is sent, the stack that led to it is gone. So the stack is read whenever a
// promise, a timer or the like is made. One that a library makes while user code is calling it
// keeps that stack, and hands it on to all the work that follows from it. That is slow, and is on
// only under chaos.

const { createHook, executionAsyncResource } = require("node:async_hooks");
const { readdirSync } = require("node:fs");
const path = require("node:path");
const { fileURLToPath } = require("node:url");

const OWN_FOLDER = path.dirname(__dirname);
const LIBRARY = /[\\/]node_modules[\\/]/;
const TEST_FILE = /(^|[\\/])(__)?(tests?|specs?)(__)?[\\/]|[.-](test|spec)\.\w+$/;
const NOT_SOURCE = /^(\.|node_modules$|coverage$)/;
const FRAME = /^\s*at (?:async )?(?:.*? \()?(.+):(\d+):\d+\)?$/;

/**
 * @typedef {object} Origin
 * @property {string[]} places Such as "src/orders.js:12", from the innermost.
 * @property {boolean} isApplication Whether the innermost is outside the tests' files.
 * @property {{file: string, line: number}[]} applicationLines The places outside the tests' files.
 * @property {string[]} testFiles The files of the other places, and of the test itself.
 */

/** @param {typeof Error.prepareStackTrace} format @returns {any} */
function stackAs(format) {
  const { stackTraceLimit, prepareStackTrace } = Error;
  Object.assign(Error, { stackTraceLimit: 300, prepareStackTrace: format });
  const { stack } = new Error();
  Object.assign(Error, { stackTraceLimit, prepareStackTrace });
  return stack;
}

/** A frame's file, or "" for one of Node's or this package's. @param {string | null} [name] */
function fileOf(name) {
  const file = name?.startsWith("file:") ? fileURLToPath(name) : (name ?? "");
  return path.isAbsolute(file) && !path.normalize(file).startsWith(OWN_FOLDER) ? file : "";
}

/** The files of the functions that are running, not awaiting, from the innermost. */
function callers() {
  /** @type {NodeJS.CallSite[]} */
  const sites = stackAs((_error, all) => all);
  return sites.flatMap((site) => (!site.isAsync() && fileOf(site.getFileName())) || []);
}

class Origins {
  /** Goes up whenever the test's own code runs, so each call into the application has one. */
  action = 0;
  /** @type {WeakMap<object, Origin>} */
  #byResource = new WeakMap();
  #hook = createHook({ init: (_id, _type, _trigger, resource) => this.#note(resource) });
  #root;
  #testPath;

  /** @param {string} root @param {string} testPath */
  constructor(root, testPath) {
    this.#root = root;
    this.#testPath = testPath;
  }

  start() {
    this.#hook.enable();
  }

  stop() {
    this.#hook.disable();
  }

  /** That of the code that is running. */
  current() {
    return this.#byResource.get(executionAsyncResource());
  }

  /** Whose code is running now, perhaps through a library. Undefined if it is only a library's. */
  author() {
    const file = callers().find((each) => !LIBRARY.test(each));
    return file && (this.#isTest(file) ? "test" : "application");
  }

  /** The project's source files, but for its tests. @returns {string[]} */
  applicationFiles(folder = this.#root) {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const file = path.join(folder, entry.name);
      if (NOT_SOURCE.test(entry.name) || this.#isTest(file)) return [];
      if (entry.isDirectory()) return this.applicationFiles(file);
      return /\.[cm]?[jt]sx?$/.test(file) ? [file] : [];
    });
  }

  /** @param {object} resource */
  #note(resource) {
    const files = callers();
    const firstOwn = files.findIndex((file) => !LIBRARY.test(file));
    if (files.some((file) => !LIBRARY.test(file) && this.#isTest(file))) ++this.action;
    if (firstOwn === 0) return;
    const origin = firstOwn > 0 ? this.#originHere() : this.current();
    if (origin) this.#byResource.set(resource, origin);
  }

  /** The stack is read as text, since the runner then maps its lines back to the source. */
  #originHere() {
    const own = String(stackAs(Error.prepareStackTrace))
      .split("\n")
      .flatMap((text) => {
        const [, given, line] = FRAME.exec(text) ?? [];
        const file = fileOf(given);
        return file && !LIBRARY.test(file) ? [{ file, line: Number(line) }] : [];
      });
    if (own.length === 0) return undefined;
    const places = own.map(({ file, line }) => `${path.relative(this.#root, file)}:${line}`);
    const files = own.map(({ file }) => file);
    return {
      places,
      isApplication: !this.#isTest(files[0]),
      applicationLines: own.filter(({ file }) => !this.#isTest(file)),
      testFiles: [this.#testPath, ...files.filter((file) => this.#isTest(file))],
    };
  }

  /** @param {string} file */
  #isTest(file) {
    const isThisOne = path.relative(file, this.#testPath) === "";
    return isThisOne || TEST_FILE.test(path.relative(this.#root, file));
  }
}

module.exports = { callers, Origins };
