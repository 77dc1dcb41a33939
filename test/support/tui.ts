import { join } from "node:path";
import { saveFile } from "../../src/cli/explore.js";
import { fileSource } from "../../src/ingest/input/source.js";
import { Exploration } from "../../src/tui/data/exploration.js";
import { inkOf, plain } from "../../src/tui/frame.js";
import { View } from "../../src/tui/view.js";
import { sample } from "./samples.js";
import { sourceOf } from "./scan.js";

/** Drives a view as the terminal would, and reads its boxes back as text. */
export function driver(data, { width = 80, height = 24, folder = undefined } = {}) {
  const view = new View(data, (name, text) => saveFile(join(folder, name), text));
  const ui = {
    data,
    view,
    boxes() {
      do view.work(Number.POSITIVE_INFINITY);
      while (view.isBusy);
      return view.draw(width, height, inkOf(256));
    },
    /** With its colours. */
    painted: () =>
      ui
        .boxes()
        .flatMap(({ lines }) => lines)
        .join("\n"),
    text: () => plain(ui.painted()),
    /** The text of the rows that are drawn as selected. */
    selected: () =>
      ui
        .boxes()
        .slice(1)
        .flatMap(({ lines }) => lines.filter((line) => line.startsWith("\x1b[7m")).map(plain))
        .join("\n"),
    marked: () => [...ui.painted().matchAll(/48;5;221m(.*?)\x1b/g)].map(([, text]) => text.trim()),
    press(...keys) {
      for (const key of keys) {
        ui.boxes();
        view.press(key);
      }
      return ui;
    },
  };
  return ui;
}

export async function openSample(name, settings = {}) {
  const { paths, options } = sample(name);
  const data = new Exploration({ ...options, ...settings.options });
  await data.read(await Promise.all(paths.map(fileSource)));
  return driver(data, settings);
}

/** The text is spooled, as any input that cannot be read twice is. */
export async function openText(text, settings = {}) {
  const data = new Exploration(settings.options ?? {});
  await data.read([{ ...sourceOf(text, settings.name ?? "test.log", 1_000), size: undefined }]);
  return driver(data, settings);
}
