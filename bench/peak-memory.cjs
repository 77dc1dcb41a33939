// Preloaded into a measured process, to report its peak resident size in kilobytes.
process.on("exit", () =>
  require("node:fs").writeFileSync(process.env.PEAK_FILE, String(process.resourceUsage().maxRSS)),
);
