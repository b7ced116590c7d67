// The package's entry point. types.d.ts documents it.

import { adapterOptionsOf } from "./adapter.js";
import { launch } from "./launch.js";
import { withStore } from "./storage.js";

export { RepositoryError, named, payloadOf, retract, submissions, submit } from "./repository.js";

// These mirror the enums of include/gputraits/gputraits.h.
const ANSWERS = ["unknown", "no", "yes", "measured", "advertised"];
const OUTLOOKS = [undefined, "unlikely", "likely"];
const SOURCES = ["none", "override", "local", "builtin"];
const BASES = { version: 1, crowd: 2, family: 4, published: 8 };

const NO_ADAPTER =
  "The browser offers no WebGPU adapter. Turn on its graphics acceleration, or update it and the " +
  "GPU's driver.";

async function canStore() {
  try {
    await withStore("cache", "read", (store) => store.count());
    return localStorage.length >= 0;
  } catch {
    return false;
  }
}

/** @type {typeof import("./types.js").findObstacle} */
export async function findObstacle(options = {}) {
  if (!globalThis.document) return "gputraits must be called from a web page.";
  if (!isSecureContext) {
    return "WebGPU needs a secure context. Open this page over https, or from localhost.";
  }
  if (!navigator.gpu) {
    return "This browser has no WebGPU. It needs a recent Chrome, Edge, Firefox or Safari, with WebGPU turned on.";
  }
  if (!globalThis.WebAssembly)
    return "This browser has WebAssembly turned off, and the tests need it.";
  // Firefox 140 rejects this, where the specification would give null.
  const adapter = await navigator.gpu.requestAdapter(adapterOptionsOf(options)).catch(() => null);
  if (!adapter) return NO_ADAPTER;
  if (await canStore()) return undefined;
  return (
    "The browser lets this site store nothing. Each test is recorded before it starts, so that one " +
    "which crashes the browser is not run twice. Allow site data for this site."
  );
}

/** @param {import("./types.js").Basis} basis */
function bitOf(basis) {
  if (Object.hasOwn(BASES, basis)) return BASES[basis];
  throw new Error(`accept has "${basis}", which is not one of ${Object.keys(BASES).join(", ")}.`);
}

/** @returns {import("./types.js").Result} */
function decode(/** @type {any} */ result) {
  return {
    ...result,
    answer: ANSWERS[result.answer],
    outlook: OUTLOOKS[result.outlook],
    source: SOURCES[result.source],
    basis: Object.entries(BASES).find(([, bit]) => bit === result.basis)?.[0],
  };
}

/** @type {typeof import("./types.js").survey} */
export async function survey(options = {}) {
  const obstacle = await findObstacle(options);
  if (obstacle) throw new Error(obstacle);
  const { names, atLeast, atMost, budgetMs, neverProbe, overrides, accept = [] } = options;
  const request = {
    ...{ names, atLeast, atMost, budgetMs, neverProbe },
    overrides: overrides && JSON.stringify(overrides),
    accept: accept.reduce((bits, basis) => bits | bitOf(basis), 0),
  };
  const first = await launch("ask", request, options);
  // A call that was cut off gave no reply, so a second one reads what it left in the cache.
  const ending =
    first.silent || first.left
      ? await launch("ask", { ...request, neverProbe: true }, options)
      : first;
  if (!ending.reply) throw new Error(ending.failure ?? NO_ADAPTER);
  const { identity, results, reports, off } = ending.reply;
  return {
    identity,
    results: results.map(decode),
    reports: reports.map((/** @type {string} */ text) => JSON.parse(text)),
    off,
  };
}

/** @type {typeof import("./types.js").ask} */
export async function ask(name, options = {}) {
  try {
    return (await survey({ ...options, names: [name] })).results[0];
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error);
    return { name, answer: "unknown", source: "none", probed: false, invalid: false, reason };
  }
}

/** @type {typeof import("./types.js").reset} */
export async function reset(options = {}) {
  const obstacle = await findObstacle(options);
  if (obstacle) throw new Error(obstacle);
  const { reply, failure } = await launch("reset", {}, options);
  if (!reply) throw new Error(failure ?? NO_ADAPTER);
  if (!reply.done)
    throw new Error("Another tab of this site is probing. Wait for it, or close it.");
}
