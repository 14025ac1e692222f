// The browser's part of `selloi-drill bench`. Prints the median milliseconds from key press to painted verdict.
//
//   SELLOI=PROGRAM node workload.js COURSE SUBMISSION STATUS [VARIABLE=VALUE...]
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { School, handIn } from "../tests/browser/school.js";

const [WARM_UPS, RUNS] = [2, 3];
const [course, submission, status, ...settings] = process.argv.slice(2);
const school = new School();
await school.open([course], Object.fromEntries(settings.map((setting) => setting.split(/=(.*)/s, 2))));
const page = await school.signIn(school.adminLink);
// Interception would slow every request down. The browser can still resolve no other host.
await page.context().unrouteAll();
await page.goto("/activities/1");

const times = [];
for (let run = 0; run < WARM_UPS + RUNS; run++) {
  await sleep(300);
  assert.equal(await handIn(page, readFileSync(submission, "utf8") + "\n".repeat(run)), status);
  times.push(parseInt(await page.locator(".verdict small").innerText()));
}
console.log(times.slice(WARM_UPS).toSorted((a, b) => a - b)[RUNS >> 1]);
await school.close();
