const line = require("fs").readFileSync(0, "utf8").trim();
let depth = 0;
let deepest = 0;
for (const bracket of line) {
  depth += bracket === "(" ? 1 : -1;
  deepest = Math.max(deepest, depth);
}
console.log(deepest);
