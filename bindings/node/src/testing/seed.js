// The tables and items that every test starts with.

const { existsSync } = require("node:fs");
const path = require("node:path");

const { Database, warn } = require("../database.js");
const { typed } = require("../values.js");

/**
 * @typedef {object} TestOptions
 * @property {string | string[]} [load] Files or folders for `Database.load`, named from the
 *   project's root.
 * @property {string} [config] A file in the form of jest-dynalite-config.js. Without `load`, the
 *   default is the nearest file of that name, or jest-dynamodb-config.js, above the test file.
 * @property {string} [region] For clients that name none. Those of every region see the seed.
 * @property {"test" | "file"} [isolate] With "file", the tests of a file share one fork.
 */

const CONFIG_NAMES = ["jest-dynalite-config", "jest-dynamodb-config"].flatMap((name) =>
  ["js", "cjs", "mjs", "ts"].map((ending) => `${name}.${ending}`),
);

/** @param {string} folder @returns {string | undefined} */
function nearestConfig(folder) {
  const found = CONFIG_NAMES.map((name) => path.join(folder, name)).find(existsSync);
  return (
    found ?? (path.dirname(folder) === folder ? undefined : nearestConfig(path.dirname(folder)))
  );
}

/**
 * The files that make the seed, by their full names.
 * @param {TestOptions} options
 * @param {string} root The project's.
 * @param {string} testPath
 */
function findSeed({ load = [], config }, root, testPath) {
  const files = [load].flat().map((file) => path.resolve(root, file));
  if (config || files.length > 0) return { files, config: config && path.resolve(root, config) };
  const { JEST_DYNAMODB_CONFIG: named, JEST_DYNALITE_CONFIG_DIRECTORY: folder } = process.env;
  if (named) return { files, config: path.resolve(named) };
  return { files, config: nearestConfig(folder ?? path.dirname(testPath)) ?? nearestConfig(root) };
}

/** dynalite lets an index leave out its capacity, so that takes the table's. @param {any} table */
function definitionOf(table) {
  const { ProvisionedThroughput, GlobalSecondaryIndexes: indexes } = table;
  const GlobalSecondaryIndexes = Array.isArray(indexes)
    ? indexes.map((index) => ({ ProvisionedThroughput, ...index }))
    : indexes;
  return { ...table, GlobalSecondaryIndexes, data: undefined };
}

/**
 * The file may export its settings, or a function that gives them. `tables` may be a function too.
 * @param {Database} database
 * @param {string} file
 * @param {any} exported
 */
async function addConfiguredTables(database, file, exported) {
  const called = (/** @type {any} */ value) => (typeof value === "function" ? value() : value);
  const settings = await called(exported.default ?? exported);
  const tables = (await called(settings?.tables)) ?? [];
  if (!Array.isArray(tables)) throw new Error(`${file}: 'tables' must be an array`);
  if (tables.length === 0) return;

  // `load` takes CloudFormation's spellings too, which these files often borrow from a template.
  const definitions = tables.map(definitionOf);
  database._store.load(file + ".json", {}, JSON.stringify({ tables: definitions })).forEach(warn);
  for (const { TableName, data = [] } of tables) {
    for (const [at, item] of data.entries()) {
      try {
        database._store.request("DynamoDB_20120810.PutItem", { TableName, Item: typed(item).M });
      } catch (cause) {
        const { message } = /** @type {Error} */ (cause);
        throw new Error(`${file}: item ${at + 1} of ${TableName}: ${message}`, { cause });
      }
    }
  }
}

/**
 * @param {string} region
 * @param {ReturnType<typeof findSeed>} seed
 * @param {(file: string) => unknown} importFile The test runner's, which knows TypeScript if that
 *   does.
 */
async function makeSeed(region, { files, config }, importFile) {
  const exported = config && (await importFile(config));
  const database = await Database.create({ region });
  if (config) await addConfiguredTables(database, config, exported);
  for (const file of files) database.load(file);
  return database._cell();
}

module.exports = { findSeed, makeSeed };
