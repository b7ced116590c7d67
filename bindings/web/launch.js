// Runs one call in a worker of its own, and tells it what becomes of the page.

import { adapterOptionsOf } from "./adapter.js";
import { compile } from "./module.js";
import { forgetThoseThatLeft, noteLeaving } from "./storage.js";

const loadedAt = Math.floor(Date.now() / 1000);

/**
 * @typedef {object} Job
 * @property {WebAssembly.Module} module
 * @property {string} call Tells this call from all others.
 * @property {string} operation
 * @property {object} request
 * @property {GPURequestAdapterOptions} adapterOptions
 * @property {number} loadedAt When the page loaded this script, in seconds since 1970.
 */

/**
 * How a worker ends. It is `silent` where the GPU stopped answering.
 * @typedef {{reply?: any, noAdapter?: boolean, failure?: string, silent?: boolean, left?: boolean}} Ending
 */

/**
 * @param {string} operation
 * @param {object} request
 * @param {import("./types.js").Options} options
 * @returns {Promise<Ending>}
 */
export async function launch(operation, request, options) {
  const { signal, onProgress } = options;
  const adapterOptions = adapterOptionsOf(options);
  const call = crypto.randomUUID();
  const [module] = await Promise.all([compile(), forgetThoseThatLeft()]);
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  const listening = new AbortController();
  const until = { signal: listening.signal };

  const tell = () => {
    if (signal?.aborted) worker.postMessage({ interruption: "stopped" });
    else if (document.hidden) worker.postMessage({ interruption: "hidden" });
  };
  signal?.addEventListener("abort", tell, until);
  document.addEventListener("visibilitychange", tell, until);
  tell();

  try {
    return await new Promise((resolve) => {
      let overdue = false;
      const leave = () => {
        worker.terminate();
        // People reload a page that hangs, and that must not run the same probe again.
        if (!overdue) noteLeaving(call);
        resolve({ left: true });
      };
      addEventListener("pagehide", leave, until);
      worker.onerror = (event) =>
        resolve({ failure: event.message ?? "worker.js could not be loaded." });
      worker.onmessage = ({ data }) => {
        if (data.progress) onProgress?.(data.progress);
        else if ("overdue" in data) overdue = data.overdue;
        else resolve(data);
      };
      worker.postMessage({ job: { module, call, operation, request, adapterOptions, loadedAt } });
    });
  } finally {
    listening.abort();
    worker.terminate();
  }
}
