// Serves the npm package @poker-apprentice/icm-calculator to `icmref check`.
const { calculateExact } = require("@poker-apprentice/icm-calculator");

require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, input } = JSON.parse(line);
  try {
    const equities = calculateExact({ chipStacks: input.stacks, payouts: input.payouts });
    console.log(JSON.stringify({ id, result: { equities } }));
  } catch (error) {
    console.log(JSON.stringify({ id, rejected: error.message }));
  }
});
