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

const { ownKeys, getOwnPropertyDescriptor, defineProperty, deleteProperty, isExtensible } = Reflect;
const { is } = Object;
let lasting = false;

/** An object's own properties as they were. */
class Snapshot {
  /** @param {any} owner */
  constructor(owner) {
    this.owner = owner;
    this.extensible = isExtensible(owner);
    this.keys = ownKeys(owner);
    /** @type {PropertyDescriptor[]} */
    this.descriptors = this.keys.map((key) => ({ __proto__: null, ...getOwnPropertyDescriptor(owner, key) }));
    this.values = this.descriptors.map((descriptor) => descriptor.value);
    this.getters = this.descriptors.map((descriptor) => descriptor.get);
  }

  /** Whether it worked. Plain loops, since the methods of arrays may not be restored yet. */
  restore() {
    const { owner, keys, values, getters } = this;
    for (let index = 0; index < keys.length; index++) {
      const key = keys[index];
      const getter = getters[index];
      const same = getter ? getOwnPropertyDescriptor(owner, key)?.get === getter : is(owner[key], values[index]);
      if (!same && !defineProperty(owner, key, this.descriptors[index])) return false;
    }
    const present = ownKeys(owner);
    for (let index = 0; present.length !== keys.length && index < present.length; index++) {
      if (!keys.includes(present[index]) && !deleteProperty(owner, present[index])) return false;
    }
    return isExtensible(owner) === this.extensible;
  }
}

/** @type {Snapshot[]} */
const snapshots = [];
const watched = new Set();

/**
 * Notes an object and its prototype as they are now, unless they were noted before.
 * @param {any} shared
 */
function watch(shared) {
  for (const owner of [shared, shared?.prototype]) {
    if (Object(owner) === owner && !watched.has(owner)) snapshots.push(new Snapshot(owner));
    watched.add(owner);
  }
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
  // Getters are left alone, since they load code. Arrays come first: restoring others may need them.
  const globals = ownKeys(globalThis).map((key) => getOwnPropertyDescriptor(globalThis, key)?.value);
  [Array, Object, ...globals, Buffer, process, process.env, ...USUAL.map((name) => require(name))].forEach(watch);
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
      for (let index = 0; index < snapshots.length; index++) if (!snapshots[index].restore()) return false;
      return modules.restore();
    } catch {
      return false;
    }
  };
}

/** @param {string} source Code that is about to run. */
function inspectSource(source) {
  lasting ||= UNTRACEABLE.test(source);
}

module.exports = { remember, inspectSource };
