/** A kind of evidence behind an outlook. */
export type Basis = "version" | "crowd" | "family" | "published";

/** Which adapter is meant. Pass the options that you pass to `requestAdapter()`. */
export interface AdapterOptions {
  powerPreference?: "low-power" | "high-performance";
  forceFallbackAdapter?: boolean;
  featureLevel?: string;
  xrCompatible?: boolean;
}

export interface Progress {
  /** From 0 to 1, by the count of families. */
  fraction: number;
  /** The family of probes that is starting, and what it tests. */
  family: string;
  summary: string;
}

export interface Options extends AdapterOptions {
  /** With either, a figure is answered by yes, no or unknown: whether it is within the bounds. */
  atLeast?: number;
  atMost?: number;
  /** The most milliseconds to spend on probing. The default is 30,000. */
  budgetMs?: number;
  /** Answers from overrides, the cache and built-in knowledge alone. */
  neverProbe?: boolean;
  /** Where nothing could be measured, a likely outlook on one of these becomes a yes. */
  accept?: Basis[];
  /** The contents of an overrides file. */
  overrides?: object;
  /** Stops the probing. The call still gives what is known by then. */
  signal?: AbortSignal;
  /** It is not called for an answer that needs no probe. */
  onProgress?: (progress: Progress) => void;
}

export interface Result {
  name: string;
  /** The last two are for figures. */
  answer: "yes" | "no" | "unknown" | "measured" | "advertised";
  /** One line, fit for a log. */
  reason: string;
  /** Which way an unknown leans, and on what. A yes that has them is an accepted one. */
  outlook?: "likely" | "unlikely";
  basis?: Basis;
  source: "none" | "override" | "local" | "builtin";
  /** Whether this call ran probes. */
  probed: boolean;
  /** Whether the answer is unknown because of a mistake in the name or the overrides. */
  invalid: boolean;
  /** Of a figure. It is a hint unless it was measured in this browser. */
  value?: number;
  unit?: string;
  hint?: boolean;
  /** Of an advice: what it asks, the code that a yes covers, and the traits that must hold. */
  question?: string;
  covers?: string;
  needs?: { name: string; meaning: string }[];
}

/** What the browser tells of the adapter, as a report has it. */
export interface Identity {
  api: "webgpu";
  /** The browser's own words, unless `named()` has replaced them. */
  name: string;
  /** Always the browser's own words, such as "nvidia ampere". */
  driver_name: string;
  /** The browser and its version, such as "chromium 156". */
  runtime: string;
  os: string;
  vendor_id?: number;
  device_id?: number;
  type?: "cpu";
}

export interface Trait {
  status: "holds" | "violated" | "measured" | "inconclusive" | "unsupported" | "skipped" | "error";
  reason?: string;
  value?: number;
  unit?: string;
}

/** A report, as the command line reads it. Only the members of most use are listed. */
export interface Report {
  id: string;
  started_at: string;
  complete: boolean;
  adapters: { identity: Identity; traits: Record<string, Trait> }[];
}

export interface Survey {
  identity: Identity;
  results: Result[];
  /** One for each run that the cache has of this adapter. */
  reports: Report[];
  /** The families that did not come back or lost the device. They stay off until `reset()`. */
  off: string[];
}

/**
 * Answers for an advice such as "persistent_threads", or a trait such as "subgroup.width". It
 * probes only what the cache lacks. It never rejects: whatever goes wrong gives "unknown".
 */
export function ask(name: string, options?: Options): Promise<Result>;

/**
 * The same for several names, which share one device and one budget, and by default for every
 * advice. Unlike `ask()`, it rejects where the browser cannot probe or an option is faulty.
 */
export function survey(options?: Options & { names?: string[] }): Promise<Survey>;

/** Forgets what was measured on the adapter, and turns on again the families that are off. */
export function reset(options?: AdapterOptions): Promise<void>;

/** What this browser lacks for probing, in sentences for its user. Undefined if nothing. */
export function findObstacle(options?: AdapterOptions): Promise<string | undefined>;

/** A copy in which the device has the name that its user gives it. A blank name changes nothing. */
export function named(report: Report, name: string): Report;

/** The very text that `submit()` would sign and send. Undefined if there is no result to send. */
export function payloadOf(report: Report, name?: string): Promise<string | undefined>;

export interface Submission {
  repository: string;
  id: string;
  startedAt: string;
  identity: Identity;
}

/** Signs a payload with this origin's key for the repository, and sends it there. */
export function submit(repository: string | URL, payload: string): Promise<Submission>;

/** Withdraws a submission for good. It needs the site data of the browser that sent it. */
export function retract(repository: string | URL, id: string): Promise<void>;

/** What this origin has sent there and not retracted, the newest first. It asks no server. */
export function submissions(repository: string | URL): Promise<Submission[]>;

export class RepositoryError extends Error {
  /** The repository's word for its refusal, such as "rate_limited". Undefined if it gave none. */
  code?: string;
}
