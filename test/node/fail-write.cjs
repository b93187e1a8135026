// Loaded with --require. FAIL_WRITE="3 kill" breaks the third call that changes the disk, and logs each to FAIL_WRITE_LOG.
const fs = require("node:fs");

const [turn, fault] = process.env.FAIL_WRITE.split(" ");
const { openSync, writeSync } = fs;
const log = openSync(process.env.FAIL_WRITE_LOG, "w");
let calls = 0;
let isFull = false;

function fail() {
  throw Object.assign(new Error("ENOSPC"), { errno: -require("node:os").constants.errno.ENOSPC, syscall: "write" });
}

for (const name of ["writeSync", "renameSync", "mkdirSync", "ftruncateSync"]) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (args[0] === 1 || args[0] === 2) return real(...args);
    writeSync(log, `${name}\n`);
    if (isFull) {
      isFull = false;
      fail();
    }
    if (++calls !== Number(turn)) return real(...args);
    if (fault === "error") fail();
    if (fault === "short") {
      // As on a real disk, the write that reaches the limit succeeds in part, and only the next one fails.
      isFull = true;
      return real(...args.with(3, args[3] >> 1));
    }
    process.kill(process.pid, fault);
    return real(...args);
  };
}
