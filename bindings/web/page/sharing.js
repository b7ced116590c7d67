// Downloading, submitting and retracting. Only a page that a repository serves can submit.

import { RepositoryError, named, payloadOf, retract, submissions, submit } from "../gputraits.js";
import { button, find, instance, messageOf } from "./elements.js";

const root = find("#panel").closest("[data-repository]")?.getAttribute("data-repository");
const repository = root ? new URL(root, location.href) : undefined;
const nameField = /** @type {HTMLInputElement} */ (find("#name"));

/** @type {import("../types.js").Report[]} */
let reports = [];
/** @type {string[]} What the visitor has been shown, which is all that may be sent. */
let shown = [];

function withdrawOffer() {
  shown = [];
  find("#consent").hidden = true;
}

/** @param {import("../types.js").Report[]} latest */
export function offerReports(latest) {
  reports = latest;
  withdrawOffer();
  find("#keep").hidden = find("#to-keep").hidden = reports.length === 0;
  find("#review").hidden = !repository || !reports.some((report) => report.complete);
}

function download() {
  const all = reports.map((report) => named(report, nameField.value));
  const text = JSON.stringify(all.length === 1 ? all[0] : all, null, 2) + "\n";
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = "gputraits-report.json";
  link.click();
}

async function review() {
  const name = nameField.value;
  const complete = reports.filter((report) => report.complete);
  const payloads = await Promise.all(complete.map((report) => payloadOf(report, name)));
  if (name !== nameField.value) return "";
  shown = payloads.filter((payload) => payload !== undefined);
  find("#payload").textContent = shown.join("\n");
  find("#consent").hidden = shown.length === 0;
  return shown.length ? "" : "There is no result to submit.";
}

/** @param {URL} to */
async function submitShown(to) {
  try {
    for (const payload of shown) await submit(to, payload);
  } catch (error) {
    if (error instanceof RepositoryError && ["conflict", "retracted"].includes(error.code ?? "")) {
      return "A run can be submitted only once. To change what you sent, retract it and run the tests again.";
    }
    throw error;
  }
  withdrawOffer();
  return "Thank you. Your result is now listed on this site.";
}

/**
 * Makes a button run an action, and then show the sentence that the action gives or fails with.
 * @type {(pressed: HTMLButtonElement, action: () => Promise<string>) => void}
 */
function onPress(pressed, action) {
  pressed.onclick = async () => {
    pressed.disabled = true;
    find("#receipt").textContent = "";
    const outcome = await action().catch(messageOf);
    await listSubmissions();
    find("#receipt").textContent = outcome;
    pressed.disabled = false;
  };
}

/** @type {(at: URL, submission: import("../types.js").Submission) => HTMLElement} */
function rowOf(at, { id, identity, startedAt }) {
  const row = instance("#sent-row");
  const link = /** @type {HTMLAnchorElement} */ (find("a", row));
  link.textContent = identity.name;
  link.href = new URL(`?${new URLSearchParams({ q: `${identity.name} webgpu` })}`, at).href;
  find("small", row).textContent = `${identity.runtime}, ${new Date(startedAt).toLocaleString()}`;
  onPress(find("button", row), async () => {
    await retract(at, id);
    return "The report is retracted.";
  });
  return row;
}

/** This needs no GPU, so a browser that has lost WebGPU can still retract. */
export async function listSubmissions() {
  if (!repository) return;
  const sent = await submissions(repository).catch(() => []);
  find("#sent-list").replaceChildren(...sent.map((submission) => rowOf(repository, submission)));
  find("#sent").hidden = sent.length === 0;
}

nameField.oninput = withdrawOffer;
find("#naming").onsubmit = (event) => event.preventDefault();
button("#download").onclick = download;
onPress(button("#review"), review);
if (repository) onPress(button("#submit"), () => submitShown(repository));
