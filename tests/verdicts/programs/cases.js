const fs = require("fs");
const [what, word] = fs.readFileSync(0, "utf8").trim().split(" ");
const n = Number(word);
const descend = (depth) => (depth ? descend(depth - 1) + 1 : 0);

if (what === "allocate") new Uint8Array(n << 20).fill(1);
require("assert")(what !== "assert");
if (what === "null") null.field;
if (what === "recurse") descend(n);
if (what === "sleep") setTimeout(() => {}, n * 1000);
for (const end = Date.now() + n * 1000; what === "spin" && Date.now() < end; );
for (let i = 0; what.startsWith("flood") && i < n * 1000; i++)
  (what === "flood" ? console.log : console.error)("1".repeat(999));
for (let start = 0; what === "count" && start < n; start += 10000)
  console.log(Array.from({ length: 10000 }, (_, i) => start + i).join("\n"));
console.log("done");
if (what === "exit") process.exit(n);
