// The baseline: what it costs merely to split a file into lines.
import { createReadStream } from "node:fs";
import split2 from "split2";

let lines = 0;
createReadStream(process.argv[2])
  .pipe(split2())
  .on("data", () => lines++)
  .on("end", () => console.log(lines));
