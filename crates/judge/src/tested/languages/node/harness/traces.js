// What a context leaves behind in the process. It is undone where that is certain to work; otherwise
// the process ends with the context, and the judge starts another.
"use strict";

const { fstatSync } = require("node:fs");
const Module = require("node:module");

/** Node's modules that many submissions use. They are loaded ahead. */
const USUAL = ["assert", "fs", "readline", "util"];
/** Node's modules that keep state elsewhere than in their properties. */
const STATEFUL = /^(async_hooks|cluster|console|diagnostics_channel|domain|inspector|module|test|v8|worker_threads)\b/;
/** Ways to leave work that the event loop does not wait for, or to load a module unseen. */
const UNTRACEABLE = /\bunref\b|\bimport\s*\(|\bgetBuiltinModule\b/;
/** Ways to reach a built-in object without naming it. */
const REFLECTIVE = /__proto__|getPrototypeOf|\.constructor|\bglobal|\beval\b|\bFunction\b/;
/** Globals that Node loads at the first look, which for all of them would double its start. */
const LAZY = /Stream|Performance|Crypto|Strategy|^(EventSource|FormData|Headers|MessageEvent|Request|Response|WebSocket)$/;

const { ownKeys, getOwnPropertyDescriptor, defineProperty, deleteProperty, isExtensible } = Reflect;
const { is } = Object;
const inspected = new Set();
let lasting = false;

/** An object's own properties as they were. */
class Snapshot {
  /** @param {any} owner */
  constructor(owner) {
    this.owner = owner;
    this.extensible = isExtensible(owner);
    this.keys = ownKeys(owner);
    /** @type {PropertyDescriptor[]} */
    this.descriptors = [];
    this.keys.forEach((key, index) => {
      if (owner !== globalThis || !LAZY.test(String(key))) this.note(index);
    });
  }

  /** @param {number} index */
  note(index) {
    const descriptor = { __proto__: null, ...getOwnPropertyDescriptor(this.owner, this.keys[index]) };
    this.descriptors[index] ??= descriptor;
  }

  /** Whether it worked. Plain loops, since the methods of arrays may not be restored yet. */
  restore() {
    const { owner, keys, descriptors } = this;
    for (let index = 0; index < keys.length; index++) {
      const key = keys[index];
      const was = descriptors[index];
      if (!was) continue;
      const same = was.get ? getOwnPropertyDescriptor(owner, key)?.get === was.get : is(owner[key], was.value);
      if (!same && !defineProperty(owner, key, was)) return false;
    }
    const present = ownKeys(owner);
    for (let index = 0; present.length !== keys.length && index < present.length; index++) {
      if (!keys.includes(present[index]) && !deleteProperty(owner, present[index])) return false;
    }
    return isExtensible(owner) === this.extensible;
  }
}

/** @type {Map<object, Snapshot>} */
const snapshots = new Map();
/** @type {Map<string, unknown>} The globals by name, with `process.env`. */
const named = new Map();
/** @type {Snapshot[]} Those that the code can reach. Checking all of them would double a context's time. */
const watched = [];

/**
 * An object and its prototype as they were when this was first asked.
 * @param {any} shared
 */
function snapshotsOf(shared) {
  return [shared, shared?.prototype].filter((owner) => Object(owner) === owner).map((owner) => {
    const snapshot = snapshots.get(owner) ?? new Snapshot(owner);
    snapshots.set(owner, snapshot);
    return snapshot;
  });
}

/** @param {unknown} shared */
function watch(shared) {
  for (const snapshot of snapshotsOf(shared)) if (!watched.includes(snapshot)) watched.push(snapshot);
}

function surroundings() {
  const listeners = process.eventNames().map((name) => process.listenerCount(name));
  return `${listeners} ${process.cwd()} ${fstatSync(0).ino} ${fstatSync(1).ino} ${fstatSync(2).ino}`;
}

/**
 * Notes the present state.
 * @returns {() => boolean} Goes back to it, if that can be done.
 */
function remember() {
  // Getters are left alone, since they load code.
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    if (!LAZY.test(name)) named.set(name, getOwnPropertyDescriptor(globalThis, name)?.value);
  }
  named.set("Buffer", Buffer).set("process", process).set("env", process.env);
  [...named.values(), ...USUAL.map((name) => require(name))].forEach(snapshotsOf);
  // Arrays come first: restoring others may need them.
  [Array, globalThis, process].forEach(watch);
  const load = Module.prototype.require;
  Module.prototype.require = function (/** @type {string} */ name) {
    const exports = load.call(this, name);
    if (Module.isBuiltin(name)) {
      lasting ||= STATEFUL.test(name.replace(/^node:/, ""));
      watch(exports);
    }
    return exports;
  };
  const before = surroundings();
  const modules = new Snapshot(require.cache);
  return () => {
    try {
      // A listener for `exit` must still see all that the context did.
      if (lasting || surroundings() !== before) return false;
      for (let index = 0; index < watched.length; index++) if (!watched[index].restore()) return false;
      return modules.restore();
    } catch {
      return false;
    }
  };
}

/** @param {string} source Code that is about to run. */
function inspectSource(source) {
  if (inspected.has(source)) return;
  inspected.add(source);
  lasting ||= UNTRACEABLE.test(source);
  const reachesAll = REFLECTIVE.test(source);
  for (const [name, shared] of named) if (reachesAll || source.includes(name)) watch(shared);
  const [globals] = snapshotsOf(globalThis);
  globals.keys.forEach((key, index) => {
    if (typeof key !== "string" || !LAZY.test(key) || !source.includes(key)) return;
    globals.note(index);
    watch(globals.descriptors[index].value);
  });
}

module.exports = { remember, inspectSource };
