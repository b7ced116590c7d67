// What the browser tells of itself and of an adapter. src/web/facts.c gives it a meaning.

/** @type {GPUFeatureName[]} */
const FEATURES = ["timestamp-query", "subgroups", "shader-f16"];

const LIMITS = /** @type {const} */ ([
  "maxComputeInvocationsPerWorkgroup",
  "maxComputeWorkgroupSizeX",
  "maxComputeWorkgroupSizeY",
  "maxComputeWorkgroupSizeZ",
  "maxComputeWorkgroupsPerDimension",
  "maxComputeWorkgroupStorageSize",
  "maxBufferSize",
  "maxStorageBufferBindingSize",
]);

// The first match counts, since a browser's user agent also names those further down.
const RUNTIMES = {
  firefox: /Firefox\/(\d+)/,
  chromium: /Chrome\/(\d+)/,
  safari: /Version\/([\d.]+).* Safari\//,
  webkit: /AppleWebKit\/(\d+)/,
};
const SYSTEMS = { android: /Android/, windows: /Windows/, macos: /Macintosh/, linux: /Linux|CrOS/ };

function runtime() {
  for (const [name, pattern] of Object.entries(RUNTIMES)) {
    const found = pattern.exec(navigator.userAgent);
    if (found) return `${name} ${found[1]}`;
  }
  return "browser";
}

function system() {
  const found = Object.entries(SYSTEMS).find(([, pattern]) => pattern.test(navigator.userAgent));
  return found?.[0] ?? "other";
}

/**
 * The options that bear on which adapter a browser gives. Defaults are left out, so that one choice
 * has one spelling.
 * @param {import("./types.js").AdapterOptions} options
 * @returns {GPURequestAdapterOptions}
 */
export function adapterOptionsOf(options) {
  return {
    powerPreference: options.powerPreference,
    forceFallbackAdapter: options.forceFallbackAdapter || undefined,
    featureLevel: options.featureLevel === "core" ? undefined : options.featureLevel,
    xrCompatible: options.xrCompatible || undefined,
  };
}

/**
 * All that the adapter offers of what the probes use.
 * @param {GPUAdapter} adapter
 */
export function deviceDescriptor(adapter) {
  return {
    label: "gputraits",
    requiredFeatures: FEATURES.filter((name) => adapter.features.has(name)),
    requiredLimits: Object.fromEntries(LIMITS.map((name) => [name, adapter.limits[name]])),
  };
}

/** @param {GPUAdapter} adapter */
export function describeAdapter(adapter) {
  const { vendor, architecture, device, description, isFallbackAdapter } = adapter.info;
  const { subgroupMinSize, subgroupMaxSize } = adapter.info;
  const { requiredFeatures, requiredLimits } = deviceDescriptor(adapter);
  return {
    runtime: runtime(),
    os: system(),
    ...{ vendor, architecture, device, description, isFallbackAdapter },
    ...{ subgroupMinSize, subgroupMaxSize },
    packedDot: navigator.gpu.wgslLanguageFeatures.has("packed_4x8_integer_dot_product"),
    ...requiredLimits,
    ...Object.fromEntries(requiredFeatures.map((name) => [name, true])),
  };
}
