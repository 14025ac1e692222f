import { all, make } from "./dom.js";
import { parser } from "./languages.js";

const LONGEST = 20_000;

/**
 * @param {string} code
 * @param {string} language
 * @returns {Promise<(Node | string)[]>}
 */
async function tokens(code, language) {
  const grammar = await parser(language);
  if (!grammar) return [code];
  const { classHighlighter, highlightCode } = await import("../vendor/highlighter.js");
  /** @type {(Node | string)[]} */
  const parts = [];
  highlightCode(
    code,
    grammar.parse(code),
    classHighlighter,
    (piece, classes) => parts.push(classes ? make("span", { class: classes }, piece) : piece),
    () => parts.push("\n"),
  );
  return parts;
}

/**
 * A console session: what follows a prompt is code, the rest is output.
 * @param {string} code
 * @param {string} language
 * @param {string[]} prompts
 */
async function session(code, language, prompts) {
  const lines = code.split(/(?<=\n)/).map(async (line) => {
    const prompt = prompts.find((candidate) => line.startsWith(candidate));
    if (!prompt) return [line];
    return [make("span", { class: "gp" }, prompt), ...(await tokens(line.slice(prompt.length), language))];
  });
  return (await Promise.all(lines)).flat();
}

/** @param {HTMLElement} element */
async function colour(element) {
  const code = element.textContent ?? "";
  if (code.length > LONGEST || element.childElementCount > 0) return;
  const named = /language-(\S+)/.exec(element.className)?.[1] ?? "";
  const prompts = element.dataset.prompt?.split(",");
  const language = element.dataset.lang ?? (named === "console" ? "bash" : named);
  const isSession = prompts || named === "console";
  element.replaceChildren(
    ...(await (isSession ? session(code, language, prompts ?? ["$", ">>>"]) : tokens(code, language))),
  );
}

const inView = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting || !(target instanceof HTMLElement)) continue;
      inView.unobserve(target);
      void colour(target);
    }
  },
  { rootMargin: "200px" },
);

/**
 * Colours code as it comes into view, so that thousands of tests cost nothing up front.
 * @param {ParentNode} root
 */
export function highlight(root) {
  for (const element of all("code[class*=language-]", root)) inView.observe(element);
}

/** Lets go of code that has left the page unseen. */
export function forgetUnseen() {
  inView.disconnect();
}
