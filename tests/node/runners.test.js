// Runs the tests of project/ under Jest and under Vitest.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const cwd = fileURLToPath(new URL("project", import.meta.url));
const shop = readFileSync(`${cwd}/shop.js`, "utf8").split("\n");
const COMMANDS = { jest: "npx jest --maxWorkers=2", vitest: "npx vitest run" };

async function shell(command) {
  const env = { ...process.env, NO_COLOR: "1" };
  const done = await promisify(execFile)("sh", ["-c", command], { cwd, env }).catch(
    (error) => error,
  );
  return { code: done.code ?? 0, output: done.stdout + done.stderr };
}

for (const [runner, command] of Object.entries(COMMANDS)) {
  describe(runner, () => {
    test("gives each test a fork of the seed", async () => {
      const { code, output } = await shell(command);
      assert.equal(code, 0, output);
      assert.match(output, /Tests:? +30 passed/);
    });

    test("chaos finds each weakness and nothing else, and says how to repeat it", async () => {
      const { code, output } = await shell(`STATOR_CHAOS=1 ${command} chaos.spec`);
      assert.equal(code, 1, output);
      const reports = output.matchAll(/from: +shop.js:(\d+)\n.*\n.*STATOR_FAULT=\d+:(\w+)/g);
      const found = Array.from(reports, ([, line, fault]) => [
        fault,
        /(?:documents|client)\.(\w+)/.exec(shop[line - 1])[1],
      ]);
      const weak = {
        ErrorAfterWrite: "update",
        ShortPage: "scan",
        StaleRead: "get",
        PartialBatch: "batchWrite",
      };
      assert.deepEqual(Object.fromEntries(found), weak, output);
      assert.match(output, /Tests:? +5 failed\W+13 passed/);
      assert.match(output, /Faults that broke a test: 5. Tests not judged.*: 1./);
      assert.match(output, /each broke:\n +1 {2}ErrorAfterWrite at shop.js:\d+ \(UpdateItem\)/);
      assert.match(output, /own write:\n +1 {2}ErrorAfterWrite at shop.js:\d+/);

      const repeated = await shell(/repeat: (.*ErrorAfterWrite.*)/.exec(output)[1]);
      assert.match(repeated.output, /Tests:? +1 failed/);
    });
  });
}
