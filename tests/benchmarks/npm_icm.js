// Times the npm peer on the table in argv, and prints the best seconds and the values of each function.
const peer = require("@poker-apprentice/icm-calculator");
const table = JSON.parse(process.argv[2]);
const results = {};
for (const name of ["calculate", "calculateExact"]) {
  results[name] = { seconds: Infinity };
  for (let run = 0; run < 4; run++) {
    const start = performance.now();
    results[name].values = peer[name](table);
    results[name].seconds = Math.min(results[name].seconds, (performance.now() - start) / 1000);
  }
}
console.log(JSON.stringify(results));
