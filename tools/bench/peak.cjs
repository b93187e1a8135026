if (require("node:worker_threads").isMainThread)
  process.on("exit", () => console.error(`peak KiB ${process.resourceUsage().maxRSS}`));
