// A survey's answers, in plain words.

import { find, instance } from "./elements.js";

/** @typedef {import("../types.js").Survey} Survey */
/** @typedef {import("../types.js").Result} Result */
/** @typedef {import("../types.js").Trait} Trait */

/** @type {Record<string, string>} */
const TONES = { yes: "good", holds: "good", no: "bad", violated: "bad", error: "bad" };

/** @type {(element: HTMLElement, word: string) => void} */
function mark(element, word) {
  element.textContent = word;
  element.classList.add(TONES[word] ?? "doubt");
}

/** @type {(survey: Survey, name: string) => Trait | undefined} */
function latestTrait({ reports }, name) {
  const byTime = reports.toSorted((one, other) => one.started_at.localeCompare(other.started_at));
  return byTime.map((report) => report.adapters[0].traits[name]).findLast(Boolean);
}

/**
 * A sentence on what the tests showed, or the core's own reason where they do not explain it.
 * @type {(survey: Survey, result: Result) => string}
 */
function verdictOf(survey, { answer, source, reason, needs = [] }) {
  const traits = needs.map(({ name }) => latestTrait(survey, name));
  const first = (/** @type {string} */ status) => traits.find((trait) => trait?.status === status);
  const [failed, lacking, open] = ["violated", "unsupported", "inconclusive"].map(first);
  if (answer === "yes") return "Every test that this needs passed.";
  if (answer === "no") {
    return failed && source === "local" ? `A test failed: ${failed.reason}.` : reason;
  }
  if (lacking) return `This cannot be tested in this browser: ${lacking.reason}.`;
  if (open) return "The tests could not tell this time. The details say why.";
  return traits.includes(undefined) ? "Not every test that this needs was run." : reason;
}

/** @type {(survey: Survey, result: Result) => HTMLElement} */
function cardOf(survey, result) {
  const card = instance("#answer-card");
  const verdict = verdictOf(survey, result);
  card.dataset.advice = result.name;
  find("h3", card).textContent = result.question ?? result.name;
  mark(find(".mark", card), result.answer);
  find("code", card).textContent = result.name;
  find(".verdict", card).textContent = verdict;
  find(".reason", card).textContent = verdict === result.reason ? "" : result.reason;
  find(".covers", card).textContent = `A yes covers ${result.covers}.`;
  for (const { name, meaning } of result.needs ?? []) {
    const row = instance("#test-row");
    mark(find(".mark", row), latestTrait(survey, name)?.status ?? "not run");
    find("code", row).textContent = name;
    find("small", row).textContent = `Tested: ${meaning}`;
    find("ul", card).append(row);
  }
  return card;
}

/** @param {Survey} survey */
export function showAnswers(survey) {
  const { name, runtime, os, type } = survey.identity;
  find("#adapter").textContent = `Adapter: ${name}, in ${runtime} on ${os}.`;
  find("#software").hidden = type !== "cpu";
  find("#answers").replaceChildren(...survey.results.map((result) => cardOf(survey, result)));
  find("#results").hidden = false;
}
