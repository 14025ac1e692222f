// What a context leaves behind in the process. It is undone where that is certain to work; otherwise
// the process ends with the context, and the judge starts another.
"use strict";

const { fstatSync } = require("node:fs");
const Module = require("node:module");

/** Node's modules whose only state is their properties. */
const STATELESS = ["assert", "assert/strict", "events", "fs", "fs/promises", "os", "path", "process"]
  .concat(["readline", "readline/promises", "util"]);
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

/** The globals, their prototypes and the stateless modules. Getters are left alone: they load code. */
function sharedObjects() {
  const globals = ownKeys(globalThis).map((key) => getOwnPropertyDescriptor(globalThis, key)?.value);
  const owners = [...globals, Buffer, process.env, ...STATELESS.map((name) => require(`node:${name}`))];
  const all = [Array.prototype, Object.prototype, ...owners.flatMap((owner) => [owner, owner?.prototype])];
  return [...new Set(all)].filter((owner) => Object(owner) === owner);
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
  const load = Module.prototype.require;
  Module.prototype.require = function (/** @type {string} */ name) {
    lasting ||= Module.isBuiltin(name) && !STATELESS.includes(name.replace(/^node:/, ""));
    return load.call(this, name);
  };
  const snapshots = sharedObjects().map((owner) => new Snapshot(owner));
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
