// Submitting to a repository, and retracting. The module makes and signs what is sent.

import { Core, compile } from "./module.js";
import { withStore } from "./storage.js";

const TIMEOUT_MS = 60_000;

/** @type {(operation: string, request: object) => Promise<any>} */
async function call(operation, request) {
  return (await new Core().start(await compile())).call(operation, request);
}

/** @type {typeof import("./types.js").payloadOf} */
export async function payloadOf(report, name = "") {
  return (await call("payload", { report: named(report, name) })).payload;
}

/** @type {typeof import("./types.js").named} */
export function named(report, name) {
  const copy = structuredClone(report);
  const plain = name.replace(/[\s\p{C}]+/gu, " ").trim();
  if (plain) for (const { identity } of copy.adapters) identity.name = plain;
  return copy;
}

/** The one spelling of a repository's URL, from which the key for it is derived. */
function spell(/** @type {string | URL} */ repository) {
  const { origin, pathname } = new URL(repository, location.href);
  return origin + pathname.replace(/\/+$/, "");
}

/** The seed of this origin's keys, which is made on first use. */
async function secret() {
  const seed = crypto.getRandomValues(new Uint8Array(32));
  let hex = Array.from(seed, (byte) => byte.toString(16).padStart(2, "0")).join("");
  await withStore("secrets", "write durably", (store) => {
    const request = store.get("submitter");
    request.onsuccess = () => {
      if (request.result) hex = request.result.hex;
      else store.put({ name: "submitter", hex });
    };
    return request;
  });
  return hex;
}

export class RepositoryError extends Error {
  /**
   * @param {string} message
   * @param {string} [code]
   */
  constructor(message, code) {
    super(message);
    this.name = "RepositoryError";
    this.code = code;
  }
}

/** @type {(repository: string, path: string, operation: string, request: object) => Promise<void>} */
async function send(repository, path, operation, request) {
  const { body } = await call(operation, { ...request, repository, secret: await secret() });
  const response = await fetch(repository + path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body,
    redirect: "error",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new RepositoryError("The repository could not be reached.");
  });
  const reply = await response.json().catch(() => undefined);
  if (response.ok && reply?.id) return;
  const cause =
    reply?.error?.message ?? `its reply, with status ${response.status}, was no receipt`;
  throw new RepositoryError(`The repository did not take it: ${cause}.`, reply?.error?.code);
}

/** @type {(repository: string, id: string) => Promise<undefined>} */
function forget(repository, id) {
  return withStore("submissions", "write durably", (store) => store.delete(`${repository} ${id}`));
}

/** @type {typeof import("./types.js").submit} */
export async function submit(url, payload) {
  const repository = spell(url);
  const { id, started_at: startedAt, adapters } = JSON.parse(payload);
  const submission = { repository, id, startedAt, identity: adapters[0].identity };
  const known = (await submissions(url)).some((other) => other.id === id);
  // Noted first, so that it can be retracted even if the receipt is lost.
  const entry = { name: `${repository} ${id}`, submission };
  if (!known) await withStore("submissions", "write durably", (store) => store.put(entry));
  try {
    await send(repository, "/v1/reports", "signReport", { payload });
  } catch (error) {
    const refused = error instanceof RepositoryError && error.code && error.code !== "unavailable";
    if (refused && !known) await forget(repository, id);
    throw error;
  }
  return submission;
}

/** @type {typeof import("./types.js").retract} */
export async function retract(url, id) {
  const repository = spell(url);
  try {
    await send(repository, "/v1/retractions", "signRetraction", { id });
  } catch (error) {
    if (!(error instanceof RepositoryError && error.code === "unknown_report")) throw error;
  }
  await forget(repository, id);
}

/** @type {typeof import("./types.js").submissions} */
export async function submissions(url) {
  const entries = await withStore("submissions", "read", (store) => store.getAll());
  return entries
    .map((entry) => entry.submission)
    .filter((submission) => submission.repository === spell(url))
    .sort((one, other) => other.startedAt.localeCompare(one.startedAt));
}
