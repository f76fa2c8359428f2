import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";

import { DynamoDB } from "@aws-sdk/client-dynamodb";
import { Database, mockDynamoDB } from "statordb";

import { keyOf, openShop, PAYROLL, TableName } from "./shop.js";

const run = promisify(execFile);
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const countOf = async (database, table) =>
  (await new DynamoDB(database.clientConfig()).scan({ TableName: table })).Count;
const folder = mkdtempSync(path.join(tmpdir(), "stator-"));
after(() => rmSync(folder, { recursive: true }));

function saved(name, contents) {
  writeFileSync(path.join(folder, name), contents);
  return path.join(folder, name);
}

test("every wire case passes", async (t) => {
  const server = await (await Database.create()).serve();
  t.after(server.close);
  const files = readdirSync(beside("../cases")).filter((name) => name.endsWith(".json"));
  const given = ["run_cases.py", server.url, ...files];
  const { stdout } = await run("python3", given, { cwd: beside("../cases") }).catch(
    (error) => error,
  );
  assert.match(stdout, /^[1-9]\d* passed, 0 failed/);
  t.diagnostic(stdout.trim());
});

test("CommonJS gets the same class", () => {
  assert.equal(createRequire(import.meta.url)("statordb").Database, Database);
});

test("the types fit the SDK's, and refuse a wrong call", async () => {
  const options = [
    "--noEmit",
    "--strict",
    "--skipLibCheck",
    "--module",
    "node16",
    "--types",
    "node",
  ];
  const checked = await run(beside("../node_modules/.bin/tsc"), [...options, "types.mts"], {
    cwd: beside("."),
  }).catch((error) => error);
  assert.equal(checked.stdout, "");
});

test("a fork and its parent change apart, and a closed one refuses calls", async () => {
  const { database, put, get } = await openShop();
  await put("é😀");
  const fork = database.fork();
  await put("b");
  await new DynamoDB(fork.clientConfig()).deleteItem(keyOf("é😀"));
  assert.deepEqual([await countOf(database, TableName), await countOf(fork, TableName)], [2, 0]);
  fork.close();
  await assert.rejects(countOf(fork, TableName), /has been closed/);
  assert.equal(await get("é😀"), "0");
});

test("a table is of its client's region, and a loaded one is in all", async () => {
  const { database } = await openShop();
  const elsewhere = new DynamoDB({
    ...database.load(PAYROLL).clientConfig(),
    region: "af-south-1",
  });
  assert.deepEqual((await elsewhere.listTables()).TableNames, ["Payroll"]);
});

test("the clock follows Date.now, and expires items after the expiry lag", async (t) => {
  t.mock.method(Date, "now", () => 1_700_000_000_000);
  const { database, client, put, get } = await openShop();
  assert.deepEqual(database.freezeClock(), new Date(1_700_000_000_000));
  const TimeToLiveSpecification = { Enabled: true, AttributeName: "n" };
  await client.updateTimeToLive({ TableName, TimeToLiveSpecification });
  await put("a", 1_700_000_100);
  database.setExpiryLag(1000);
  database.advanceClock(500);
  assert.equal(await get("a"), "1700000100");
  database.advanceClock(1000);
  assert.equal(await get("a"), undefined);
  assert.deepEqual(database.unfreezeClock(), new Date(1_700_001_500_000));
});

test("read lag hides a write until the clock has moved", async () => {
  const { database, put, get } = await openShop();
  database.freezeClock();
  database.setReadLag(5);
  await put("a");
  assert.equal(await get("a"), undefined);
  database.advanceClock(6);
  assert.equal(await get("a"), "0");
});

test("a fault strikes as often as it is told to", async () => {
  const { database, put } = await openShop({ maxAttempts: 1 });
  database.injectFault("InternalError", { operation: "PutItem", count: 1 });
  await assert.rejects(put("a"), { name: "InternalServerError" });
  await put("a");
});

test("a latency holds up its own reply, and not the thread", async () => {
  const { database, client, put, get } = await openShop();
  database.injectFault("Latency", { operation: "Scan", seconds: 3 });
  const controller = new AbortController();
  const scan = client.scan({ TableName }, { abortSignal: controller.signal });
  const first = await Promise.race([scan, put("a").then(() => get("a"))]);
  assert.equal(first, "0");
  controller.abort();
  await assert.rejects(scan, { name: "AbortError" });
});

test("a wrong argument is refused by name", async () => {
  const database = await Database.create();
  assert.throws(() => database.injectFault("Throttle"), /Throttling/);
  assert.throws(() => database.injectFault("Throttling", { tabel: "a" }), /no option 'tabel'/);
  assert.throws(() => database.injectFault("Throttling", { rate: NaN }), /Rate must be a finite/);
  assert.throws(() => database.advanceClock(-1), /ValidationException/);
  assert.throws(() => new Database(), /Database.create/);
});

test("the deepest requests are refused, and the engine lives on", async () => {
  const { client, put } = await openShop();
  const ConditionExpression = `${"NOT ".repeat(1000)}a = b`;
  await assert.rejects(client.deleteItem({ ...keyOf("a"), ConditionExpression }));
  const Statement = `SELECT * FROM Shop WHERE ${"(".repeat(4000)}a = 1${")".repeat(4000)}`;
  await assert.rejects(client.executeStatement({ Statement }), { name: "ValidationException" });
  await assert.rejects(put("x".repeat(17 << 20)), /Request size exceeded/);
  await put("a");
});

test("writes are refused past maxMemory", async () => {
  const database = await Database.create({ maxMemory: 1 });
  assert.throws(() => database.load(PAYROLL), /memory/);
});

test("load reads a model, a template, and CSV in any encoding", async () => {
  const database = (await Database.create()).load(PAYROLL);
  assert.equal(await countOf(database, "Payroll"), 28);

  const template = `Parameters: {Stage: {Type: String}}
Resources:
  People:
    Type: AWS::DynamoDB::Table
    Properties:
      TableName: !Sub "people-\${Stage}"
      BillingMode: PAY_PER_REQUEST
      KeySchema: [{AttributeName: id, KeyType: HASH}]
      AttributeDefinitions: [{AttributeName: id, AttributeType: S}]`;
  database.load(saved("stack.yaml", template), { parameters: { Stage: "dev" } });
  const text = "id;name\r\n1;café\r\n";
  const client = new DynamoDB(database.clientConfig());
  for (const bytes of [
    gzipSync(text),
    Buffer.from(text, "latin1"),
    Buffer.from(`\ufeff${text}`, "utf16le"),
  ]) {
    database.load(path.relative(".", saved("a.csv", bytes)), { table: "people-dev" });
    const deleted = await client.deleteItem({
      ...keyOf("1"),
      TableName: "people-dev",
      ReturnValues: "ALL_OLD",
    });
    assert.equal(deleted.Attributes.name.S, "café");
  }
});

test("load takes a large file whole, and nothing of a faulty one", async () => {
  const database = await Database.create();
  const lines = Array.from({ length: 20_000 }, (_, id) =>
    JSON.stringify({ id, text: "x".repeat(50) }),
  );
  const options = { table: "Large", key: "id:N" };
  assert.throws(
    () => database.load(saved("a.jsonl", `${lines.join("\n")}\n{}`), options),
    /a.jsonl, line 20001/,
  );
  assert.throws(() => database.load(saved("a.yaml", "Resources: [\n")), /a.yaml/);
  assert.throws(() => database.load(path.join(folder, "absent")), { code: "ENOENT" });
  const client = new DynamoDB(database.clientConfig());
  assert.deepEqual((await client.listTables()).TableNames, []);
  database.load(saved("a.jsonl", lines.join("\n")), options);
  assert.equal((await client.describeTable({ TableName: "Large" })).Table.ItemCount, 20_000);
});

test("a server answers no web page", async (t) => {
  const server = await (await Database.create()).serve();
  t.after(server.close);
  const statusOf = async (more) => {
    const headers = { "x-amz-target": "DynamoDB_20120810.ListTables", ...more };
    return (await once(request(server.url, { method: "POST", headers }).end("{}"), "response"))[0]
      .statusCode;
  };
  assert.equal(await statusOf({}), 200);
  assert.equal(await statusOf({ origin: "http://page.test" }), 403);
  assert.equal(await statusOf({ host: "page.test" }), 403);
});

test("a mock takes the requests of any client, but for those to a server of its own", async (t) => {
  const { database } = await openShop();
  const server = await (await Database.create()).load(PAYROLL).serve();
  const stopMock = mockDynamoDB(database);
  t.after(() => (stopMock(), server.close()));
  const tablesAt = async (endpoint) => (await new DynamoDB({ endpoint }).listTables()).TableNames;
  assert.deepEqual(await tablesAt("http://127.0.0.1:1"), [TableName]);
  assert.deepEqual(await tablesAt("https://127.0.0.1:1"), [TableName]);
  assert.deepEqual(await tablesAt(server.url), ["Payroll"]);
  const headers = { "X-Amz-Target": "DynamoDB_20120810.ListTables" };
  const fetched = await fetch("https://127.0.0.1:1", { method: "POST", headers, body: "{}" });
  assert.deepEqual(await fetched.json(), { TableNames: [TableName] });

  const inherited = async () =>
    (await run("node", ["-p", "process.env.AWS_ENDPOINT_URL_DYNAMODB"])).stdout;
  assert.equal(await inherited(), "https://127.0.0.1:1\n");
  stopMock();
  assert.equal(await inherited(), "undefined\n");
});
