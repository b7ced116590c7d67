// The page that probes a visitor's GPU: starting, stopping, and what the last visit left.

import { findObstacle, reset, survey } from "../gputraits.js";
import { showAnswers } from "./answers.js";
import { button, find, messageOf, say } from "./elements.js";
import { listSubmissions, offerReports } from "./sharing.js";

/** @type {import("../types.js").Options} */
const OPTIONS = { powerPreference: "high-performance", budgetMs: 300_000 };

const progress = /** @type {HTMLProgressElement} */ (find("#progress"));

/** @type {string[]} */
let off = [];
let wasHidden = false;

/** @param {string} text */
function setStatus(text) {
  find("#status").textContent = text;
}

/** @param {import("../types.js").Survey} found */
function show(found) {
  off = found.off;
  const warning =
    `The tests of "${off.join('", "')}" did not finish last time, or the browser lost the GPU ` +
    "while they ran. They are left out, since that might happen again.";
  say("#off", off.length ? warning : undefined);
  button("#retry").hidden = off.length === 0;
  button("#start").textContent = off.length ? "Run the other tests" : "Run the tests again";
  showAnswers(found);
  offerReports(found.reports);
}

/** @param {boolean} running */
function showRunning(running) {
  button("#start").hidden = running;
  button("#stop").hidden = progress.hidden = !running;
  button("#retry").hidden = running || off.length === 0;
  button(running ? "#stop" : "#start").focus();
}

/** @param {import("../types.js").Progress} step */
function onProgress({ fraction, summary }) {
  progress.value = fraction;
  setStatus(`Testing: ${summary}`);
}

/** @param {import("../types.js").Survey} found */
function endingOf({ reports }) {
  if (reports.length && reports.every((report) => report.complete)) return "Done.";
  return wasHidden
    ? "The tests ended when this tab was hidden. Run them again, and keep it in view."
    : "Not every test was run. The details of each answer say why.";
}

/** @param {boolean} retry Whether to run the tests that are left out too. */
async function probe(retry) {
  const stopping = new AbortController();
  button("#stop").onclick = () => {
    stopping.abort();
    setStatus("Stopping…");
  };
  wasHidden = document.hidden;
  say("#trouble", undefined);
  find("#results").hidden = true;
  offerReports([]);
  progress.removeAttribute("value");
  setStatus("Starting…");
  showRunning(true);
  try {
    // A test may have gone down in another tab since this one last looked.
    off = (await survey({ ...OPTIONS, neverProbe: true })).off;
    if (retry || off.length === 0) await reset(OPTIONS);
    const found = await survey({ ...OPTIONS, signal: stopping.signal, onProgress });
    show(found);
    setStatus(stopping.signal.aborted ? "Stopped." : endingOf(found));
  } catch (error) {
    setStatus("");
    say("#trouble", messageOf(error));
  }
  showRunning(false);
}

async function begin() {
  const obstacle = await findObstacle(OPTIONS);
  if (obstacle) throw new Error(obstacle);
  const earlier = await survey({ ...OPTIONS, neverProbe: true });
  if (earlier.reports.length) {
    show(earlier);
    setStatus(
      `These results are from ${new Date(earlier.reports[0].started_at).toLocaleString()}.`,
    );
  }
  button("#start").onclick = () => probe(false);
  button("#retry").onclick = () => probe(true);
  button("#start").disabled = false;
}

document.addEventListener("visibilitychange", () => (wasHidden ||= document.hidden));
listSubmissions();
begin().catch((error) => say("#trouble", messageOf(error)));
