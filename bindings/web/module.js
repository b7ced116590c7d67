// Runs gputraits.wasm. src/web/call.h says how it is called, and src/web/imports.h what it needs.

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** Fetches and compiles the module, once. A failure is tried again. */
export function compile() {
  compiled ??= download().catch((error) => {
    compiled = undefined;
    throw error;
  });
  return compiled;
}

// Not streamed, since that needs a media type which some static hosts do not send.
async function download() {
  const response = await fetch(new URL("./gputraits.wasm", import.meta.url));
  if (!response.ok)
    throw new Error(`Loading gputraits.wasm failed with status ${response.status}.`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** One instance of the module. After an exception it must not be called again. */
export class Core {
  /** @type {any} */
  #exports;
  /** @type {Promise<number> | undefined} What the suspended module waits for. */
  #awaited;
  /** @type {number | undefined} */
  #outcome;

  /**
   * @param {WebAssembly.Module} module
   * @param {Record<string, Function>} script The imports that this use needs.
   */
  async start(module, script = {}) {
    const missing = (/** @type {string} */ name) => () => {
      throw new Error(`gputraits.wasm called ${name}, which it should not need.`);
    };
    /** @type {Record<string, Record<string, Function>>} */
    const imports = { script: {}, wasi_snapshot_preview1: {} };
    for (const { module: group, name } of WebAssembly.Module.imports(module)) {
      imports[group][name] = missing(name);
    }
    Object.assign(imports.wasi_snapshot_preview1, this.#system());
    Object.assign(imports.script, script, {
      fail: (/** @type {number} */ message) => {
        throw new Error(this.text(message));
      },
    });
    this.#exports = (await WebAssembly.instantiate(module, imports)).exports;
    this.#exports._initialize();
    return this;
  }

  /** The little that the C library asks of WASI: the date, and random bytes. */
  #system() {
    return {
      /** @type {(clock: number, precision: bigint, address: number) => number} */
      clock_time_get: (_clock, _precision, address) => {
        const memory = new DataView(this.#exports.memory.buffer);
        memory.setBigUint64(address, BigInt(Date.now()) * 1000000n, true);
        return 0;
      },
      /** @type {(address: number, length: number) => number} */
      random_get: (address, length) => {
        crypto.getRandomValues(this.bytes(address, length));
        return 0;
      },
    };
  }

  /**
   * A view that lasts until the module next runs.
   * @param {number} address
   * @param {number} [length]
   * @returns {Uint8Array<ArrayBuffer>}
   */
  bytes(address, length) {
    return new Uint8Array(this.#exports.memory.buffer, address, length);
  }

  /** @param {number} address */
  text(address) {
    return decoder.decode(this.bytes(address, this.bytes(address).indexOf(0)));
  }

  /**
   * Writes as much as fits, and a terminator.
   * @param {string} text
   * @param {number} address
   * @param {number} size
   */
  putText(text, address, size) {
    const room = this.bytes(address, size);
    room[encoder.encodeInto(text, room.subarray(0, -1)).written] = 0;
  }

  /**
   * For the import `wait`, which is entered twice: to suspend the module, and to resume it.
   * @param {() => Promise<number>} work Gives the import's result.
   */
  suspend(work) {
    const outcome = this.#outcome;
    this.#outcome = undefined;
    if (outcome !== undefined) {
      this.#exports.asyncify_stop_rewind();
      return outcome;
    }
    this.#awaited = work();
    this.#exports.asyncify_start_unwind(this.#exports.suspension());
    return 0;
  }

  /**
   * @param {string} operation
   * @param {object} request
   * @returns {Promise<any>}
   */
  async call(operation, request) {
    const encoded = encoder.encode(JSON.stringify({ ...request, operation }));
    const address = this.#exports.allocate(encoded.length);
    this.bytes(address).set(encoded);
    let result = this.#exports.call(address);
    while (this.#awaited) {
      this.#exports.asyncify_stop_unwind();
      this.#outcome = await this.#awaited;
      this.#awaited = undefined;
      this.#exports.asyncify_start_rewind(this.#exports.suspension());
      result = this.#exports.call(address);
    }
    const reply = JSON.parse(this.text(result));
    if (reply.error) throw new Error(reply.error);
    return reply;
  }
}
