// The exercise page, as a student uses it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { School, exercise, handIn, inspect, type, verdict, writeFiles } from "./school.js";

const RIGHT = "def double(n):\n    return 2 * n\n";
const WRONG = "import os\n\ndef double(n):\n    return n + 2\n";
const MARKUP = "<img src=x onerror=alert(1)><script>alert(1)</script>";
const DESCRIPTION = `Double $$n^2$$ with \`double\`.

![A dot](media/dot.svg)

\`\`\`python
def double(n): pass
\`\`\`

<p id="reach"></p>
<script>
  const tried = (look) => { try { return look(); } catch { return "refused"; } };
  fetch("/submissions.json", { credentials: "include" }).then((reply) => reply.status, () => "refused").then((api) => {
    reach.textContent = [tried(() => parent.document.title), tried(() => document.cookie), api].join(" ");
  });
</script>`;

const DRAWING_CHECK = `from evaluation_utils import EvaluationResult, Message

def check(context):
    html = '<style>circle { fill: red } body, h1 { display: none }</style><svg height="40"><circle cx="20" cy="20" r="18"/></svg>${MARKUP}'
    return EvaluationResult(False, "a square", "a circle", [Message(html, "html")])
`;

/** @param {number[]} numbers */
const doubles = (numbers) => [
  { tab: "Doubles", testcases: numbers.map((n) => ({ expression: `double(${n})`, return: 2 * n })) },
];
/** @param {number} length */
const upTo = (length) => Array.from({ length }, (_, n) => n);

const school = new School();
/** @type {import("playwright-core").Page} */
let page;

before(async () => {
  writeFiles(join(school.folder, "course"), {
    ...exercise("week/1", "Double", doubles([2, 3, 4]), DESCRIPTION),
    "week/1/description/media/dot.svg":
      '<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><circle cx="10" cy="10" r="9"/></svg>',
    "week/1/description/boilerplate/boilerplate": "def double(n):\n    pass\n",
    ...exercise("week/2", "Count", [
      { tab: "Count", testcases: [{ stdin: "5000", stdout: upTo(5000).join("\n") }] },
    ]),
    ...exercise("week/3", "Many", doubles(upTo(900))),
    ...exercise("week/4", "Drawn", []),
    "week/4/evaluation/suite.yaml":
      "- tab: T\n  testcases:\n  - {expression: double(1), return: !oracle {oracle: custom_check, value: 2, file: check.py, name: check}}",
    "week/4/evaluation/check.py": DRAWING_CHECK,
    "week/5/config.json":
      '{"description": {"names": {"en": "Waits"}}, "evaluation": {"handler": "elsewhere"}}',
  });
  // No worker takes that last judge, so its hand-ins stay in the queue.
  await school.open([join(school.folder, "course"), "--except", "elsewhere"]);
  page = await school.signIn(school.adminLink);
});
after(() => school.close());

/** @param {string} name */
async function open(name) {
  await page.goto("/courses/1");
  await page.getByRole("link", { name, exact: true }).click();
  await page.locator(".cm-content").waitFor();
}

const code = () =>
  page
    .locator(".cm-line")
    .allTextContents()
    .then((lines) => lines.join("\n"));

test("a wrong and then a right solution each get their verdict by push", async () => {
  await open("Double");
  assert.equal(await code(), "def double(n):\n    pass\n");
  // With every other way of asking cut off, only the stream can bring a verdict.
  await page.route(/\/submissions\/\d+(\/state|\.json)?$/, (route) => route.abort());

  assert.equal(await handIn(page, WRONG), "wrong");
  assert.match(await page.locator(".verdict").innerText(), /2 of 3 tests failed/);
  assert.deepEqual(await page.locator(".context[open] :is(del, ins)").allTextContents(), ["5", "6"]);
  assert.match(await page.locator(".cm-line:first-child + .line-note").innerText(), /os/);
  await inspect(page, "exercise-wrong");

  assert.equal(await handIn(page, RIGHT), "correct");
  assert.equal(await page.locator(".line-note").count(), 0);
  assert.equal(await page.locator("#announcer").textContent(), "Correct. All 3 tests passed");
  await page.unrouteAll();
});

test("an author's script runs, but reaches neither the page nor the session", async () => {
  const frame = page.frameLocator(".description");
  assert.equal(await frame.locator("#reach:not(:empty)").textContent(), "refused refused refused");
  await frame.locator(".katex").waitFor();
  await frame.locator(".tok-keyword").first().waitFor();
  assert.equal(await frame.getByAltText("A dot").evaluate((image) => image.clientWidth), 20);
});

test("tests appear while later ones still run, also across a broken stream", async () => {
  let streams = 0;
  await page.route("**/state", (route) => route.abort());
  await page.route("**/events", (route) =>
    streams++ ? route.continue() : route.fulfill({ contentType: "text/event-stream", body: "retry: 1\n\n" }),
  );
  await type(page, "import time\ndef double(n):\n    time.sleep(1.5 * (n == 4))\n    return 2 * n\n");
  await page.keyboard.press("Control+Enter");
  await page.locator("[data-live] #context-0-1").waitFor();
  assert.equal(await verdict(page), "correct");
  assert.equal(streams, 2);
  await page.unrouteAll();
});

test("without the stream, the page polls", async () => {
  await page.route("**/events", (route) => route.abort());
  assert.equal(await handIn(page, WRONG), "wrong");
  await page.unrouteAll();
});

test("an error links to its line, and markup in it stays text", async () => {
  assert.equal(
    await handIn(page, `def double(n):\n    print("${MARKUP}")\n    raise ValueError("${MARKUP}")\n`),
    "runtime error",
  );
  assert((await page.locator(".context[open]").innerText()).includes(MARKUP));
  await page.locator(".context[open] [data-line='3']").first().click();
  assert.match(await page.locator(".cm-activeLine").innerText(), /raise ValueError/);
  await inspect(page, "exercise-error");
});

test("the test that met a limit is the one that opens", async () => {
  const floods = "def double(n):\n    while n == 3:\n        print('x' * 99999)\n";
  assert.equal(await handIn(page, floods), "output limit exceeded");
  assert.match(await page.locator(".context[open]").innerText(), /double\(3\)[^]*limit of \d+/);
});

test("a draft survives a reload, and a refusal leaves it in the editor", async () => {
  await type(page, "# not handed in");
  await page.reload();
  await page.locator(".cm-content").waitFor();
  assert.equal(await code(), "# not handed in");
  await page.route("**/submissions.json", (route) => route.abort());
  await page.keyboard.press("Control+Enter");
  await page.getByText("The server cannot be reached").waitFor();
  assert.equal(await code(), "# not handed in");
  await page.unrouteAll();
});

test("running with one's own input is no hand-in, and history restores an attempt", async () => {
  await type(page, "print(input() * 2)");
  await page.getByRole("tab", { name: "Run with my own input" }).click();
  await page.getByLabel("Input", { exact: true }).fill("<b>");
  await page.keyboard.press("Control+Shift+Enter");
  assert.equal(await page.locator("#try-output samp").innerText(), "<b><b>\n");
  await inspect(page, "exercise-own-input");

  await page.getByRole("tab", { name: "History" }).click();
  await page.locator("[data-restore]").first().waitFor();
  assert.equal(await page.locator("[data-restore]").count(), 6);
  await inspect(page, "exercise-history");
  await page.locator("[data-restore]").last().click();
  await page.locator(".verdict[data-status=wrong]").waitFor();
  assert.equal(await code(), WRONG);
});

test("a long diff opens at its difference, draws spaces and unfolds", async () => {
  await open("Count");
  assert.equal(
    await handIn(page, "for n in range(int(input())):\n    print(n, end=' \\n' if n == 3000 else '\\n')\n"),
    "wrong",
  );
  assert.deepEqual(await page.locator(".diff td:first-child[data-n]").allTextContents(), [
    "2998",
    "2999",
    "3000 ",
    "3001",
    "3002",
  ]);
  assert.equal(await page.locator("del .space").count(), 1);
  await inspect(page, "exercise-diff");
  await page.getByRole("button", { name: "Show 1997 equal lines" }).click();
  await page.locator("td[data-n='3400']").first().waitFor();
});

test("the insides of many tests are fetched when they are opened", async () => {
  await open("Many");
  assert.equal(await handIn(page, WRONG), "wrong");
  assert.equal(await page.locator("#context-0-199 .diff").count(), 0);
  await page.locator("#context-0-199 summary").click();
  assert.equal(await page.locator("#context-0-199 .wanted").innerText(), "398");
});

test("a long tab opens at its first failure, and the rest comes in parts", async () => {
  const slips =
    "import time\ndef double(n):\n    time.sleep(3 * (n == 899))\n    return 2 * n + (n == 450)\n";
  await type(page, slips);
  await page.keyboard.press("Control+Enter");
  await page.getByText("Tests so far: 899").waitFor();
  assert.equal(await page.locator("#tab-0 .badge").innerText(), "1");
  assert.equal(await verdict(page), "wrong");
  assert.equal(await page.locator(".context[open]").getAttribute("id"), "context-0-450");
  assert.equal(await page.locator(".context").count(), 200);
  await inspect(page, "exercise-long-tab");
  await page.getByRole("button", { name: "Show the 447 tests before these" }).click();
  for (const last of [199, 399, 446, 646, 846, 899]) {
    await page.locator(`#context-0-${last}`).evaluate((line) => line.scrollIntoView({ block: "center" }));
  }
  const ids = await page.locator(".context").evaluateAll((lines) => lines.map(({ id }) => id));
  assert.deepEqual(
    ids,
    upTo(900).map((n) => `context-0-${n}`),
  );
  assert.equal(await page.locator(".context[open]").count(), 1);
});

test("a judge's drawing shows with its styles, which reach nothing else", async () => {
  await open("Drawn");
  assert.equal(await handIn(page, RIGHT), "wrong");
  assert.equal(
    await page.locator("circle").evaluate((circle) => getComputedStyle(circle).fill),
    "rgb(255, 0, 0)",
  );
  assert(await page.locator("h1").isVisible());
});

test("a waiting student sees their place, and can cancel", async () => {
  await open("Waits");
  await page.keyboard.press("Control+Enter");
  await page.getByText("You are next in the queue").waitFor();
  await page.keyboard.press("Control+Enter");
  await page.getByText("with 1 before you").waitFor();
  await page.reload();
  await page.getByText("with 1 before you").waitFor();
  await inspect(page, "exercise-queued");
  await page.getByRole("button", { name: "Cancel" }).click();
  assert.equal(await verdict(page), "unknown");
});

test("the editor knows all ten languages", async () => {
  await type(page, 'if x then "text"');
  for (const language of [
    "python",
    "bash",
    "javascript",
    "typescript",
    "c",
    "cpp",
    "java",
    "kotlin",
    "csharp",
    "haskell",
  ]) {
    await page.locator("#language").evaluate((list, name) => {
      list.replaceChildren(new Option(name));
      list.dispatchEvent(new Event("change"));
    }, language);
    await page.locator(`.cm-content[data-language='${language}'] .tok-string`).waitFor();
  }
});

test("the page works in Dutch, in the dark and on a phone", async () => {
  await open("Double");
  await page.locator(".menu summary").click();
  await page.getByRole("button", { name: "Nederlands" }).click();
  await page.getByRole("button", { name: "Indienen" }).waitFor();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await handIn(page, WRONG), "wrong");
  assert.match(await page.locator(".verdict").innerText(), /2 van 3 testen mislukt/);
  await inspect(page, "exercise-dark");
  await page.setViewportSize({ width: 360, height: 740 });
  await inspect(page, "exercise-phone");
});
