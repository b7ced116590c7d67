// Makes one call into the module, away from the page's thread. src/web/imports.h describes what
// this gives the module.

import { describeAdapter } from "./adapter.js";
import { Device, DeviceLost } from "./device.js";
import { Core } from "./module.js";
import { Cache } from "./storage.js";

// These mirror the enums of src/web/imports.h.
const [DONE, FAILED, DEVICE_LOST, INTERRUPTED] = [0, 1, 2, 3];
const INTERRUPTIONS = { stopped: 1, hidden: 2 };

class Interrupted extends Error {}
class Silence extends Error {}

const core = new Core();
const encoder = new TextEncoder();

/** @type {Promise<unknown> | undefined} The work that the module started last. */
let work;
let interruption = 0;
/** @type {(error: Error) => void} */
let interrupt;
/** @type {Promise<never>} */
const interrupted = new Promise((_resolve, reject) => (interrupt = reject));
interrupted.catch(() => {});

/** Work that takes this much of its deadline is overdue, and has probably hung. */
const OVERDUE_FRACTION = 1 / 5;

/** @type {(deadlineMs: number, message: number, size: number) => Promise<number>} */
async function awaitWork(deadlineMs, message, size) {
  let timer;
  let overdue = false;
  const silence = new Promise((_resolve, reject) => {
    if (!Number.isFinite(deadlineMs)) return;
    const giveUp = () =>
      reject(new Silence(`The browser gave no answer for ${deadlineMs / 1000} seconds.`));
    timer = setTimeout(() => {
      // A hidden tab may have been frozen, which is no hang.
      overdue = interruption !== INTERRUPTIONS.hidden;
      postMessage({ overdue });
      timer = setTimeout(giveUp, (1 - OVERDUE_FRACTION) * deadlineMs);
    }, OVERDUE_FRACTION * deadlineMs);
  });
  try {
    await Promise.race([work, silence]);
    if (overdue) postMessage({ overdue: false });
    return DONE;
  } catch (error) {
    if (error instanceof Silence && overdue) throw error;
    if (size) core.putText(error instanceof Error ? error.message : String(error), message, size);
    if (error instanceof Interrupted || error instanceof Silence) return INTERRUPTED;
    return error instanceof DeviceLost ? DEVICE_LOST : FAILED;
  } finally {
    clearTimeout(timer);
  }
}

/** @returns {Record<string, (...numbers: number[]) => unknown>} */
function hostImports() {
  return {
    wait: (deadlineMs, message, size) => core.suspend(() => awaitWork(deadlineMs, message, size)),
    clock: () => performance.now(),
    cores: () => navigator.hardwareConcurrency || 1,
    sleep: (ms) => (work = new Promise((resolve) => setTimeout(resolve, ms))),
    interruption: () => interruption,
    progress: (fraction, family, summary) =>
      postMessage({
        progress: { fraction, family: core.text(family), summary: core.text(summary) },
      }),
  };
}

/**
 * @param {Cache} cache
 * @returns {Record<string, (...numbers: number[]) => unknown>}
 */
function storageImports(cache) {
  const bytesOf = (/** @type {number} */ name) => encoder.encode(cache.texts.get(core.text(name)));
  return {
    textLength: (name) => (cache.texts.has(core.text(name)) ? bytesOf(name).length : -1),
    readText: (name, text) => core.bytes(text).set(bytesOf(name)),
    writeText: (name, text, durably) =>
      (work = cache.write(core.text(name), core.text(text), durably !== 0)),
    lock: () => (work = cache.lock()),
    unlock: () => (work = cache.unlock()),
  };
}

/**
 * @param {GPUAdapter} adapter
 * @returns {Record<string, (...numbers: number[]) => unknown>}
 */
function deviceImports(adapter) {
  /** @type {Device} */
  let device;
  /** @type {any[]} By handle: a buffer, or a kernel. */
  const objects = [undefined];
  return {
    open: (bytes) => (work = Device.open(adapter, bytes).then((opened) => (device = opened))),
    close: () => device?.close(),
    createBuffer: (bytes) => {
      const { buffer, made } = device.createBuffer(bytes);
      work = made;
      return objects.push(buffer) - 1;
    },
    compile: (name, source, entryPoint) => {
      const compiled = device.compile(core.text(name), core.text(source), core.text(entryPoint));
      compiled.catch(() => {});
      return objects.push({ compiled }) - 1;
    },
    awaitKernel: (handle) => {
      const kernel = objects[handle];
      work = Promise.race([kernel.compiled, interrupted]).then((made) => (kernel.pipeline = made));
    },
    release: (handle) => {
      objects[handle].destroy?.();
      objects[handle] = undefined;
    },
    begin: (upload, bytes) => device.begin(core.bytes(upload, bytes)),
    clear: (buffer, offset, bytes) => device.clear(objects[buffer], offset, bytes),
    upload: (from, buffer, offset, bytes) => device.upload(from, objects[buffer], offset, bytes),
    read: (buffer, offset, to, bytes) => device.read(objects[buffer], offset, to, bytes),
    echo: (from, to, bytes) => device.echo(from, to, bytes),
    readTicks: (to, bytes) => device.readTicks(to, bytes),
    beginPass: (startsTiming, endsTiming) => device.beginPass(startsTiming, endsTiming),
    bindBuffer: (binding, buffer) => device.bindBuffer(binding, objects[buffer]),
    bindUpload: (binding, offset, bytes) => device.bindUpload(binding, offset, bytes),
    useKernel: (kernel) => device.useKernel(objects[kernel].pipeline),
    dispatch: (x, y, z) => device.dispatch(x, y, z),
    dispatchIndirect: (buffer) => device.dispatchIndirect(objects[buffer]),
    endPass: () => device.endPass(),
    submit: (bytes) => (work = device.submit(bytes)),
    collect: (readback, bytes) => device.collect(core.bytes(readback, bytes)),
  };
}

/** @param {import("./launch.js").Job} job */
async function run({ module, call, operation, request, adapterOptions, loadedAt }) {
  const adapter = await navigator.gpu?.requestAdapter(adapterOptions);
  if (!adapter) return { noAdapter: true };
  const cache = new Cache();
  await core.start(module, {
    ...hostImports(),
    ...storageImports(cache),
    ...deviceImports(adapter),
  });
  const told = describeAdapter(adapter);
  // A browser may describe two adapters alike, so how this one was asked for counts too.
  const subject = { adapter: told, build: JSON.stringify([told, adapterOptions]) };
  try {
    await core.call("expire", { ...subject, loadedAt });
    // What expiry has kept of earlier runs must stay, even if the page leaves during this call.
    cache.call = call;
    return { reply: await core.call(operation, { ...request, ...subject }) };
  } finally {
    // The browser would release it too, but perhaps only after the next call has begun.
    await cache.unlock();
  }
}

/** @param {MessageEvent<{job?: import("./launch.js").Job, interruption?: "stopped" | "hidden"}>} event */
onmessage = ({ data }) => {
  if (data.interruption) {
    interruption ||= INTERRUPTIONS[data.interruption];
    interrupt(new Interrupted("the run was interrupted"));
  }
  if (data.job) {
    run(data.job).then(postMessage, (error) =>
      postMessage({ failure: String(error?.message ?? error), silent: error instanceof Silence }),
    );
  }
};
