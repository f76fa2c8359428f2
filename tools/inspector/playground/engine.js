// The WebAssembly engine, in this tab. Its exports are in bindings/node/native/module.cc.

import { Refusal } from "../page/server.js";

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** @param {string} packed Gzipped, and then in base64. */
function unpack(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).arrayBuffer();
}

export class Engine {
  #module;
  #playground;
  /** @type {Refusal | undefined} */
  #crash;

  /** @param {string} packed The module's bytes. */
  static async start(packed) {
    const { createStator } = /** @type {any} */ (globalThis);
    return new Engine(await createStator({ wasmBinary: await unpack(packed) }));
  }

  /** @param {any} module */
  constructor(module) {
    this.#module = module;
    const database = this.#run("us-east-1", (size) => module._stator_open(size, -1));
    this.#playground = module._stator_open_playground(database);
  }

  /**
   * Answers as a server would.
   * @param {string} path
   * @param {string} target
   * @param {string} body
   */
  post(path, target, body) {
    const status = this.#run(`${path}\0${target}\0${body}`, (size) =>
      this.#module._stator_post(this.#playground, size),
    );
    return new Response(this.#reply(), { status });
  }

  /**
   * Loads a file as `stator import` does, and gives the warnings.
   * @param {string} name The database's.
   * @param {{ path: string, table?: string, key?: string }} settings
   * @param {Uint8Array} bytes
   */
  load(name, settings, bytes) {
    const module = this.#module;
    const database = this.#run(name, (size) => module._stator_find(this.#playground, size));
    if (database === 0) throw new Refusal("Not found", `There is no database named '${name}'`);
    const head = JSON.stringify({
      table: "",
      key: "",
      parameters: {},
      inMemory: true,
      ...settings,
    });
    const status = this.#run(`${head}\0`, (size) => module._stator_load(database, size), bytes);
    if (status !== 200) throw new Refusal("Nothing was loaded", this.#reply());
    return this.#reply().split("\n").slice(0, -1);
  }

  /**
   * Gives the module the time and its input, and then calls it.
   * @param {string} text
   * @param {(size: number) => number} call
   * @param {Uint8Array} tail
   */
  #run(text, call, tail = new Uint8Array()) {
    if (this.#crash) throw this.#crash;
    const head = encoder.encode(text);
    try {
      const start = this.#module._stator_begin(Date.now(), head.length + tail.length) >>> 0;
      this.#module.HEAPU8.set(head, start);
      this.#module.HEAPU8.set(tail, start + head.length);
      return call(head.length + tail.length);
    } catch (cause) {
      // It has stopped half way, perhaps with a latch held.
      this.#crash = new Refusal("The engine has crashed", `${cause}. Reload to start afresh.`);
      throw this.#crash;
    }
  }

  #reply() {
    const start = this.#module._stator_reply() >>> 0;
    const end = start + this.#module._stator_reply_size();
    return decoder.decode(this.#module.HEAPU8.subarray(start, end));
  }
}
