// Results, exceptions and oracles' answers, in the forms that reports have.
"use strict";

const { inspect, types } = require("node:util");

const MAX_DEPTH = 200;

/**
 * A value's flat form: each type followed by a content, or by a length and the items.
 * @param {unknown} value
 * @returns {string[]}
 */
function encode(value) {
  /** @type {string[]} */
  const words = [];
  /** @type {(part: unknown, depth: number) => boolean} */
  const add = (part, depth) => {
    const [kind, content, parts = []] = describe(part);
    words.push(kind, content);
    return depth < MAX_DEPTH && parts.every((inner) => add(inner, depth + 1));
  };
  return add(value, 0) ? words : ["unknown", "<nested too deeply>"];
}

/**
 * @param {unknown} value
 * @returns {[string, string, unknown[]?]}
 */
function describe(value) {
  if (typeof value === "string") return ["string", value];
  if (typeof value === "boolean" || typeof value === "bigint") return [typeof value, `${value}`];
  if (typeof value === "number") {
    if (!Number.isInteger(value)) return ["real", `${value}`];
    // From 1e21 on, a number prints with an exponent.
    return ["integer", `${Math.abs(value) < 1e21 ? value : BigInt(value)}`];
  }
  if (value === null || value === undefined) return [`${value}`, ""];
  if (Array.isArray(value)) {
    const items = Array.from(value, (item, index) => (index in value ? item : `<empty at index ${index}>`));
    return ["list", `${items.length}`, items];
  }
  if (types.isSet(value)) return pairsOrItems("set", [...value], 1);
  if (types.isMap(value)) return pairsOrItems("dictionary", [...value].flat(), 2);
  if (typeof value === "object" && isPlain(value)) return pairsOrItems("object", Object.entries(value).flat(), 2);
  return ["unknown", inspect(value, { breakLength: Infinity })];
}

/** @type {(kind: string, parts: unknown[], width: number) => [string, string, unknown[]]} */
const pairsOrItems = (kind, parts, width) => [kind, `${parts.length / width}`, parts];

/** @param {object} value */
function isPlain(value) {
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || prototype.constructor === Object;
}

/**
 * Anything may be thrown. An object with a name and a message counts as an error; the message of any
 * other value is that value as code, so a thrown string is not mistaken for an error.
 * @param {any} error
 * @param {(stack: string) => [number, string][]} framesOf
 */
function thrown(error, framesOf) {
  if (error instanceof Error) {
    return { type: `${error.constructor.name}`, message: String(error.message), frames: framesOf(`${error.stack}`) };
  }
  const message = typeof error?.message === "string" ? error.message : inspect(error, { breakLength: Infinity });
  return { type: typeof error?.name === "string" ? error.name : "", message, frames: [] };
}

/**
 * What a teacher's oracle returned. TESTed takes its keys in either case.
 * @param {any} answer
 */
function checked(answer) {
  if (answer?.result === undefined) return { crash: `the oracle returned ${inspect(answer)}, which has no result` };
  /** @type {(snake: string, camel: string) => string | undefined} */
  const text = (snake, camel) => (answer[snake] ?? answer[camel])?.toString();
  /** @type {(message: any) => object} */
  const message = (it) => ({
    description: String(it?.description ?? it),
    format: it?.format ?? "plain",
    permission: it?.permission ?? "student",
  });
  return {
    result: answer.result === true || answer.result === "correct",
    readable_expected: text("readable_expected", "readableExpected"),
    readable_actual: text("readable_actual", "readableActual"),
    dsl_expected: text("dsl_expected", "dslExpected"),
    dsl_actual: text("dsl_actual", "dslActual"),
    messages: Array.from(answer.messages ?? [], message),
  };
}

module.exports = { encode, thrown, checked };
