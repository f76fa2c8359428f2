// Tells a weakness of the application from a choice that it left to its caller, the test.

const { existsSync, readFileSync } = require("node:fs");

/** Where a page says how to go on: in the SDK, in Dynamoose and in ElectroDB. */
const PAGE_KEYS = ["LastEvaluatedKey", "NextToken", "lastKey", "cursor"];
// Attributes and placeholders tell who wrote an expression. Keywords, functions and parents do not.
const TELLING_WORD =
  /(?<![#:\w])(?!(?:set|remove|add|delete|and|or|not|in|between)\b|\d|#?\w+\s*[(.])[#:]?\w+/gi;
// How one is spelled in code, where no variable of that name could be mistaken for it.
const SPELLED_OUT = /[#:]\w+|(?<=['"`])\w+(?=['"`])|(?<=exists\()\w+/g;
const COMMENT_LINE = /^[ \t]*(\/\/|\/?\*).*/gm;
const NEAR_LINES = 25;
const PLAIN_ASSIGNMENT = /[^\s,=]+\s*=\s*:\w+(?!\w|\s*[-+])/g; // It is safe to repeat.

/**
 * Those of a transaction, or of the part of a write that is unsafe to repeat.
 * @param {any} request
 */
function wordsOf(request) {
  /** @type {any[]} */
  const parts = (request.TransactItems ?? []).flatMap(Object.values);
  const words = parts.flatMap((part) => Object.keys(part.Item ?? part.Key));
  const unsafe = { UpdateExpression: request.UpdateExpression?.replace(PLAIN_ASSIGNMENT, "") };
  for (const part of [{ ...request, ...unsafe }, ...parts, ...(request.TransactStatements ?? [])]) {
    const texts = [part.UpdateExpression, part.ConditionExpression, part.Statement];
    for (const word of texts.join(" ").match(TELLING_WORD) ?? []) {
      words.push(word, part.ExpressionAttributeNames?.[word] ?? word);
    }
    words.push(...Object.keys({ ...part.Expected, ...part.AttributeUpdates }));
  }
  return new Set(words);
}

/** @param {string} file */
function codeIn(file) {
  return existsSync(file) ? readFileSync(file, "utf8").replace(COMMENT_LINE, "") : "";
}

/** @param {string} code @returns {string[]} */
function spelledOutIn(code) {
  return code.match(SPELLED_OUT) ?? [];
}

/**
 * Those that may name an attribute. Given a line, they must be near it or unmistakable.
 * @param {{file: string, line?: number}} place
 */
function wordsAt({ file, line }) {
  const text = codeIn(file);
  const range = line ? [Math.max(line - NEAR_LINES, 0), line + NEAR_LINES] : [];
  const near = text.split("\n").slice(...range);
  return [...(near.join(" ").match(/\w+/g) ?? []), ...spelledOutIn(text)];
}

/**
 * Whether the application only passed on the test's own expression or transaction. Then the test
 * names the write's attributes, and the application names neither those nor its placeholders,
 * whether on the stack or in another of its files.
 * @param {import("./chaos.js").Strike} strike
 * @param {import("./origin.js").Origins} origins
 */
function isPassedOn({ fault, request = "", origin }, origins) {
  const isCallers = fault === "ErrorAfterWrite" || fault === "TransactionConflict";
  if (!isCallers || !origin?.isApplication) return false;
  const words = wordsOf(JSON.parse(request.slice(request.indexOf(" "))));
  const namesOne = (/** @type {{file: string}} */ at) => wordsAt(at).some((one) => words.has(one));
  const isInTest = origin.testFiles.some((file) => namesOne({ file }));
  if (!isInTest || origin.applicationLines.some(namesOne)) return false;
  const spelled = origins.applicationFiles().flatMap((file) => spelledOutIn(codeIn(file)));
  return !spelled.some((one) => words.has(one));
}

/** An assignment, past a getter. @param {object} object @param {string} name @param {any} value */
function assign(object, name, value) {
  const plain = { configurable: true, enumerable: true, writable: true };
  Object.defineProperty(object, name, { ...plain, value });
}

/** @param {object} reply @param {(member: string) => void} onRead */
function watch(reply, onRead) {
  for (const [name, member] of Object.entries(Object.getOwnPropertyDescriptors(reply))) {
    if (!member.configurable || !member.writable) continue;
    Object.defineProperty(reply, name, {
      get() {
        onRead(name);
        return member.value;
      },
      set(value) {
        assign(this, name, value);
      },
    });
  }
}

/**
 * Until the returned function is called, tells of each read of a reply that is not complete.
 *
 * Every version of the SDK builds its reply in its own way, but each gives it to a promise. That
 * asks the reply for its `then`, which is the moment to put getters on it.
 * @param {(member: string) => void} onRead
 */
function watchReplies(onRead) {
  Object.defineProperty(Object.prototype, "then", {
    configurable: true,
    get() {
      const own = (/** @type {string} */ key) => Object.getOwnPropertyDescriptor(this, key)?.value;
      const unprocessed = own("UnprocessedItems") ?? own("UnprocessedKeys");
      if (unprocessed) watch(unprocessed, onRead);
      if (unprocessed || PAGE_KEYS.some(own)) watch(this, onRead);
      return undefined;
    },
    set(value) {
      assign(this, "then", value);
    },
  });
  return () => void Reflect.deleteProperty(Object.prototype, "then");
}

module.exports = { isPassedOn, PAGE_KEYS, watchReplies };
