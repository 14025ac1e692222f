// How long the browser takes from the key press to the painted verdict.
//
//   SELLOI=target/release/selloi node crates/web/benchmarks/screen.js [EXERCISE_FOLDER]
//
// It times the folder's solution/solution.py (by default an example exercise's), and two very large verdicts.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { School, exercise, handIn, writeFiles } from "../tests/browser/school.js";

const folder =
  process.argv[2] ?? join(import.meta.dirname, "../../../examples/course/3 Functions/1 leap-year");
/** @param {number} length */
const upTo = (length) => Array.from({ length }, (_, n) => n);
/** @param {number[]} times */
const summary = (times) =>
  `median ${times.toSorted((a, b) => a - b)[times.length >> 1]} ms, worst ${Math.max(...times)} ms`;

const school = new School();
const course = join(school.folder, "course");
cpSync(folder, join(course, "1"), { recursive: true });
writeFiles(course, {
  ...exercise("2", "Contexts", [
    { tab: "All", testcases: upTo(2000).map((n) => ({ expression: `f(${n})`, return: n })) },
  ]),
  ...exercise("3", "Lines", [
    {
      tab: "All",
      testcases: [
        {
          stdin: "5000",
          stdout: upTo(5000)
            .map((n) => `line ${n}`)
            .join("\n"),
        },
      ],
    },
  ]),
});
await school.open([course]);
const page = await school.signIn(school.adminLink);
// Interception would slow every request down. The browser can still resolve no other host.
await page.context().unrouteAll();

/** @type {[string, string, number][]} */
const work = [
  [folder, readFileSync(join(folder, "solution/solution.py"), "utf8"), 21],
  ["2,000 wrong contexts", "def f(n):\n    return -1\n", 3],
  ["5,000 wrong lines", "for n in range(int(input())):\n    print('Line', n)\n", 3],
];
for (const [at, [name, code, runs]] of work.entries()) {
  await page.goto(`/activities/${at + 1}`);
  const [pressed, loaded] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
  for (const run of upTo(runs)) {
    await sleep(500);
    await handIn(page, `${code}# ${run}\n`);
    pressed.push(parseInt(await page.locator(".verdict small").innerText()));
  }
  for (let run = 0; run < 3; run++) {
    await page.reload();
    loaded.push(
      await page.evaluate(
        () =>
          new Promise((done) =>
            requestAnimationFrame(() => setTimeout(() => done(Math.round(performance.now())))),
          ),
      ),
    );
  }
  console.log(`${name}: ${await page.locator(".verdict strong").innerText()}`);
  console.log(
    `  key press to painted verdict: ${summary(pressed)}\n  loading the page with that verdict: ${summary(loaded)}`,
  );
}
await school.close();
