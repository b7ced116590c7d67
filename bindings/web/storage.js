// Storage is in IndexedDB, since no other store can be told to reach the disk before it answers.

/**
 * `cache` has the core's texts, `submissions` what was sent, and `secrets` the key's seed.
 * @typedef {"cache" | "submissions" | "secrets"} StoreName
 */

/** @returns {Promise<IDBDatabase>} */
function openDatabase() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("gputraits", 1);
    request.onupgradeneeded = () => {
      for (const name of ["cache", "submissions", "secrets"]) {
        request.result.createObjectStore(name, { keyPath: "name" });
      }
    };
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Gives the result of the request that `work` makes, once the transaction is over.
 * @template T
 * @param {StoreName} name
 * @param {"read" | "write" | "write durably"} access
 * @param {(store: IDBObjectStore) => IDBRequest<T>} work
 * @returns {Promise<T>}
 */
export async function withStore(name, access, work) {
  const database = await openDatabase();
  try {
    const transaction = database.transaction(name, access === "read" ? "readonly" : "readwrite", {
      durability: access === "write durably" ? "strict" : "relaxed",
    });
    const request = work(transaction.objectStore(name));
    return await new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    });
  } finally {
    database.close();
  }
}

const LOCK = "gputraits";

/** The core's texts. It reads them without waiting, from a copy that lock() brings up to date. */
export class Cache {
  /** @type {Map<string, string>} */
  texts = new Map();
  /** @type {string | undefined} Noted with each text that is written, for forgetThoseThatLeft(). */
  call;
  #unlock = async () => {};

  async #load() {
    const entries = await withStore("cache", "read", (store) => store.getAll());
    this.texts = new Map(entries.map(({ name, text }) => [name, text]));
  }

  /** @type {(name: string, text: string, durably: boolean) => Promise<void>} */
  async write(name, text, durably) {
    const entry = { name, text, call: this.call };
    await withStore("cache", durably ? "write durably" : "write", (store) => store.put(entry));
    this.texts.set(name, text);
  }

  /** Fails if another call holds the lock. The browser takes it from a worker that ends. */
  lock() {
    return new Promise((taken, busy) => {
      const held = navigator.locks.request(LOCK, { ifAvailable: true }, (lock) => {
        if (!lock) return busy(new Error("busy"));
        return new Promise((release) => {
          this.#unlock = async () => {
            release(undefined);
            await held;
          };
          taken(undefined);
        });
      });
      held.catch(busy);
    }).finally(() => this.#load());
  }

  unlock() {
    return this.#unlock();
  }
}

// A page that is closed has no time for IndexedDB, so it leaves a note here.
const LEFT = "gputraits-left-";

/**
 * Notes that a call ends because its page does, and so not because of a probe.
 * @param {string} call
 */
export function noteLeaving(call) {
  localStorage.setItem(LEFT + call, "");
}

/** Empties what such calls wrote, markers included. */
export async function forgetThoseThatLeft() {
  for (const key of Object.keys(localStorage).filter((key) => key.startsWith(LEFT))) {
    await withStore("cache", "write", (store) => {
      const request = store.getAll();
      request.onsuccess = () => {
        for (const { name, call } of request.result) {
          if (LEFT + call === key) store.put({ name, text: "" });
        }
      };
      return request;
    });
    localStorage.removeItem(key);
  }
}
