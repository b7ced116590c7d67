// The WebGPU calls behind src/web/backend.c. Methods are named as src/web/imports.h has them.

import { deviceDescriptor } from "./adapter.js";

/** @type {GPUErrorFilter[]} */
const ERROR_FILTERS = ["validation", "out-of-memory", "internal"];

export class DeviceLost extends Error {}

/** Browsers slow a chain of timers to 4 ms each, and a message in between breaks the chain. */
function nextMillisecond() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      setTimeout(resolve, 1);
    };
    port2.postMessage(null);
  });
}

export class Device {
  #device;
  #readback;
  #timestamps;
  #ticks;
  #upload;
  /** @type {Promise<never>} */
  #lost;
  /** @type {DeviceLost | undefined} */
  #loss;
  /** @type {GPUCommandEncoder} */
  #encoder;
  /** @type {GPUComputePassEncoder | undefined} */
  #pass;
  /** @type {GPUBindGroupEntry[]} */
  #bound = [];
  #prodding = 0;

  /**
   * @param {GPUAdapter} adapter
   * @param {number} readbackBytes
   */
  static async open(adapter, readbackBytes) {
    return new Device(await adapter.requestDevice(deviceDescriptor(adapter)), readbackBytes);
  }

  /**
   * @param {GPUDevice} device
   * @param {number} readbackBytes
   */
  constructor(device, readbackBytes) {
    const { MAP_READ, COPY_SRC, COPY_DST, QUERY_RESOLVE } = GPUBufferUsage;
    this.#device = device;
    this.#readback = device.createBuffer({ size: readbackBytes, usage: MAP_READ | COPY_DST });
    this.#ticks = device.createBuffer({ size: 16, usage: QUERY_RESOLVE | COPY_SRC });
    this.#upload = this.#newUpload(1 << 16);
    this.#encoder = device.createCommandEncoder();
    if (device.features.has("timestamp-query")) {
      this.#timestamps = device.createQuerySet({ type: "timestamp", count: 2 });
    }
    this.#lost = device.lost.then(({ message }) => {
      throw (this.#loss = new DeviceLost(`the browser says that the device is lost: ${message}`));
    });
    this.#lost.catch(() => {});
  }

  close() {
    this.#device.destroy();
  }

  /** @param {number} size */
  #newUpload(size) {
    const { COPY_SRC, COPY_DST, UNIFORM } = GPUBufferUsage;
    return this.#device.createBuffer({ size, usage: COPY_SRC | COPY_DST | UNIFORM });
  }

  #listen() {
    for (const filter of ERROR_FILTERS) this.#device.pushErrorScope(filter);
  }

  /**
   * Waits for `work`. It fails if the device is lost, or if there was an error since #listen().
   * @template T
   * @param {Promise<T> | T} work
   */
  async #heard(work) {
    const errors = Promise.all(ERROR_FILTERS.map(() => this.#device.popErrorScope()));
    const [scopes, done] = await Promise.allSettled([errors, work]);
    // A lost device can make a call fail before the browser reports the loss.
    if (done.status === "rejected" && done.reason?.name !== "GPUPipelineError") {
      await Promise.race([this.#lost, new Promise((resolve) => setTimeout(resolve, 200))]);
    }
    if (this.#loss) throw this.#loss;
    const error = scopes.status === "fulfilled" ? scopes.value.find(Boolean) : scopes.reason;
    if (error) throw new Error(error.message);
    return work;
  }

  /** @param {number} size */
  createBuffer(size) {
    const { STORAGE, INDIRECT, COPY_SRC, COPY_DST } = GPUBufferUsage;
    this.#listen();
    const buffer = this.#device.createBuffer({
      size,
      usage: STORAGE | INDIRECT | COPY_SRC | COPY_DST,
    });
    return { buffer, made: this.#heard(undefined) };
  }

  /**
   * @param {string} label
   * @param {string} code
   * @param {string} entryPoint
   */
  compile(label, code, entryPoint) {
    this.#listen();
    const compute = { module: this.#device.createShaderModule({ label, code }), entryPoint };
    return this.#heard(this.#device.createComputePipelineAsync({ label, layout: "auto", compute }));
  }

  /** @param {Uint8Array<ArrayBuffer>} upload */
  begin(upload) {
    this.#listen();
    if (upload.length > this.#upload.size) {
      this.#upload.destroy();
      this.#upload = this.#newUpload(2 * upload.length);
    }
    this.#device.queue.writeBuffer(this.#upload, 0, upload);
  }

  /** @type {(buffer: GPUBuffer, offset: number, bytes: number) => void} */
  clear(buffer, offset, bytes) {
    this.#encoder.clearBuffer(buffer, offset, bytes);
  }

  /** @type {(from: number, buffer: GPUBuffer, offset: number, bytes: number) => void} */
  upload(from, buffer, offset, bytes) {
    this.#encoder.copyBufferToBuffer(this.#upload, from, buffer, offset, bytes);
  }

  /** @type {(buffer: GPUBuffer, offset: number, to: number, bytes: number) => void} */
  read(buffer, offset, to, bytes) {
    this.#encoder.copyBufferToBuffer(buffer, offset, this.#readback, to, bytes);
  }

  /** @type {(from: number, to: number, bytes: number) => void} */
  echo(from, to, bytes) {
    this.read(this.#upload, from, to, bytes);
  }

  /** @type {(to: number, bytes: number) => void} */
  readTicks(to, bytes) {
    if (this.#timestamps) this.#encoder.resolveQuerySet(this.#timestamps, 0, 2, this.#ticks, 0);
    this.read(this.#ticks, 0, to, bytes);
  }

  /** @type {(startsTiming: number, endsTiming: number) => void} */
  beginPass(startsTiming, endsTiming) {
    const querySet = startsTiming || endsTiming ? this.#timestamps : undefined;
    this.#pass = this.#encoder.beginComputePass({
      timestampWrites: querySet && {
        querySet,
        beginningOfPassWriteIndex: startsTiming ? 0 : undefined,
        endOfPassWriteIndex: endsTiming ? 1 : undefined,
      },
    });
  }

  /** @type {(binding: number, buffer: GPUBuffer) => void} */
  bindBuffer(binding, buffer) {
    this.#bound.push({ binding, resource: { buffer } });
  }

  /** @type {(binding: number, offset: number, size: number) => void} */
  bindUpload(binding, offset, size) {
    this.#bound.push({ binding, resource: { buffer: this.#upload, offset, size } });
  }

  /** @param {GPUComputePipeline} pipeline */
  useKernel(pipeline) {
    const entries = this.#bound.splice(0);
    this.#pass?.setPipeline(pipeline);
    if (entries.length === 0) return;
    const layout = pipeline.getBindGroupLayout(0);
    this.#pass?.setBindGroup(0, this.#device.createBindGroup({ layout, entries }));
  }

  /** @type {(x: number, y: number, z: number) => void} */
  dispatch(x, y, z) {
    this.#pass?.dispatchWorkgroups(x, y, z);
  }

  /** @param {GPUBuffer} buffer */
  dispatchIndirect(buffer) {
    this.#pass?.dispatchWorkgroupsIndirect(buffer, 0);
  }

  endPass() {
    this.#pass?.end();
  }

  /** @param {number} readbackBytes */
  async submit(readbackBytes) {
    this.#device.queue.submit([this.#encoder.finish()]);
    this.#encoder = this.#device.createCommandEncoder();
    const mapped = this.#readback.mapAsync(GPUMapMode.READ, 0, readbackBytes);
    const heard = this.#heard(mapped);
    if (navigator.userAgent.includes("Firefox/")) this.#prod();
    try {
      await heard;
    } catch (error) {
      this.#readback.unmap();
      throw error;
    }
  }

  /** Firefox looks for finished work only every 100 ms, unless it is given more work. */
  async #prod() {
    const readback = this.#readback;
    const turn = ++this.#prodding;
    for (;;) {
      await nextMillisecond();
      if (readback.mapState !== "pending" || turn !== this.#prodding) return;
      this.#device.queue.submit([this.#device.createCommandEncoder().finish()]);
    }
  }

  /** @param {Uint8Array} readback */
  collect(readback) {
    readback.set(new Uint8Array(this.#readback.getMappedRange(0, readback.length)));
    this.#readback.unmap();
  }
}
