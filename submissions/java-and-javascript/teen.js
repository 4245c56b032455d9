const numbers = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
const rules = [[1, 7], [1, 4], [2, 1], [3, 4], [3, 5]];
for (let i = 0; numbers[i] !== 0; i += 2) rules.push([numbers[i], numbers[i + 1]]);

const order = [];
const ready = (chore) => !order.includes(chore) && rules.every(([x, y]) => y !== chore || order.includes(x));
for (let chore; (chore = [1, 2, 3, 4, 5, 6, 7].find(ready)); ) order.push(chore);

console.log(order.length === 7 ? order.join(" ") : "Cannot complete these tasks.  Going to bed.");
