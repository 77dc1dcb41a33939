// Preloaded into a measured process, to report its peak resident size in kilobytes.
const { existsSync, readFileSync, writeFileSync } = require("node:fs");

process.on("exit", () => {
  // On Linux, maxRSS starts from the size of the process that spawned this one.
  const status = existsSync("/proc/self/status") ? readFileSync("/proc/self/status", "utf8") : "";
  writeFileSync(process.env.PEAK_FILE, /VmHWM:\s*(\d+)/.exec(status)?.[1] ?? String(process.resourceUsage().maxRSS));
});
