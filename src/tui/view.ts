import { messageOf } from "../model/errors.js";
import type { Position } from "../model/position.js";
import { clipEnd, clipStart } from "../report/layout.js";
import { printable } from "../report/printable.js";
import { footerLine, tabLine, tabsOf } from "./chrome.js";
import { type Exploration, SUMMARY } from "./data/exploration.js";
import type { Box, Ink } from "./frame.js";
import { helpBoxes } from "./help.js";
import { bindingsOn } from "./keys.js";
import { saveFinding } from "./save-finding.js";
import { FindingsScreen } from "./screens/findings.js";
import { ListScreen } from "./screens/list-screen.js";
import { LogScreen } from "./screens/log.js";
import { RequestsScreen } from "./screens/requests.js";
import { ResourcesScreen } from "./screens/resources.js";
import type { Screen } from "./screens/screen.js";

const LEAST_WIDTH = 50;
const LEAST_HEIGHT = 12;
const WHEEL_ROWS = 3;

/** A line that is being typed in the footer. Each change takes effect at once. */
interface Question {
  label: string;
  text: string;
  change(text: string): void;
}

export type Gesture = "click" | "wheelup" | "wheeldown";

/** The whole state of the interface: keys and clicks go in, and boxes come out. It needs no terminal. */
export class View {
  readonly findings: FindingsScreen;
  readonly requests: RequestsScreen;
  readonly resources: ResourcesScreen;
  readonly log: LogScreen;
  screen: Screen;
  hasQuit = false;
  /** Stands in the footer until the next key. */
  message: string | undefined;
  private readonly screens: Screen[];
  private question: Question | undefined;
  /** How far the help is scrolled, while it is open. */
  private help: number | undefined;
  /** Where Esc leads back to from the log. */
  private origin: Screen | undefined;

  constructor(
    private readonly data: Exploration,
    showsHarmless = false,
    private readonly folder = ".",
  ) {
    this.findings = new FindingsScreen(data, showsHarmless);
    this.requests = new RequestsScreen(data);
    this.resources = new ResourcesScreen(data);
    this.log = new LogScreen(data);
    this.screens = [this.findings, this.requests, this.resources, this.log];
    this.screen = this.findings;
  }

  private get list(): ListScreen<unknown> | undefined {
    return this.screen instanceof ListScreen ? this.screen : undefined;
  }

  press(key: string): void {
    this.message = undefined;
    if (this.question && key !== "C-c") this.type(this.question, key);
    else if (this.help !== undefined && key !== "C-c") this.pressInHelp(this.help, key);
    else
      bindingsOn(this.screen.name)
        .find(({ keys }) => keys.includes(key))
        ?.run(this, key);
  }

  mouse(gesture: Gesture, x: number, y: number): void {
    this.message = this.question = undefined;
    const rows = gesture === "wheelup" ? -WHEEL_ROWS : WHEEL_ROWS;
    if (this.help !== undefined) this.help = gesture === "click" ? undefined : Math.max(0, this.help + rows);
    else if (gesture !== "click") {
      this.screen.point(x, y, false);
      this.move(rows);
    } else if (y === 0) {
      const tabs = tabsOf(this.screens);
      this.switchTo(tabs.findIndex((_, index) => x < tabs.slice(0, index + 1).join("").length));
    } else if (this.screen.point(x, y, true)) this.open();
  }

  draw(width: number, height: number, palette: Ink): Box[] {
    const ink = { ...palette, width };
    const row = (top: number, line: string): Box => ({ left: 0, top, width, height: 1, lines: [line] });
    if (width < LEAST_WIDTH || height < LEAST_HEIGHT) return [row(0, clipEnd("Too small. q quits.", width))];
    const area = { left: 0, top: 1, width, height: height - 2 };
    let boxes: Box[];
    if (this.help === undefined) boxes = this.screen.draw(area, ink);
    else [boxes, this.help] = helpBoxes(area, this.help, ink);
    return [row(0, tabLine(this.screens, this.screen, this.data, ink)), ...boxes, row(height - 1, this.footer(ink))];
  }

  move(rows: number): void {
    this.screen.move(rows);
  }

  switchTo(index: number): void {
    this.screen = this.screens[index] ?? this.screen;
    this.origin = undefined;
  }

  switchBy(step: 1 | -1): void {
    this.switchTo((this.screens.indexOf(this.screen) + step + this.screens.length) % this.screens.length);
  }

  open(): void {
    this.jump(this.list?.open());
  }

  back(): void {
    if (!this.origin) this.screen.retreat();
    else this.switchTo(this.screens.indexOf(this.origin));
  }

  zoom(): void {
    if (this.list) this.list.isZoomed = !this.list.isZoomed;
  }

  showResource(): void {
    const { list } = this;
    const item = list?.listing.selected;
    const address = item === undefined ? undefined : list?.addressOf(item);
    if (!address) this.message = "This row belongs to no resource.";
    else {
      const at = list?.positionOf(item);
      this.jump(at && this.data.logNamed(at.file) ? at : { file: this.data.logs[0]?.name ?? "", line: 1 }, address);
    }
  }

  save(): void {
    const finding = this.findings.listing.selected;
    try {
      this.message =
        finding && finding !== SUMMARY
          ? `Saved ${saveFinding(finding, this.data, this.folder)}`
          : "Select a finding to save.";
    } catch (error) {
      this.message = `Not saved: ${messageOf(error)}`;
    }
  }

  askFilter(): void {
    const { list } = this;
    if (!list) return;
    list.focus = 0;
    this.question = { label: "Filter", text: list.listing.query, change: (text) => list.listing.filter(text) };
  }

  askSearch(): void {
    const { view } = this.log;
    const from = view.line;
    const change = (text: string): void => {
      view.query = text;
      view.find(1, from);
    };
    this.question = { label: "Search", text: "", change };
  }

  askResource(): void {
    this.question = { label: "Resource", text: "", change: (text) => this.log.view.narrow(text) };
    this.question.change("");
  }

  askLine(): void {
    const { view } = this.log;
    const { line } = view;
    const change = (text: string): void =>
      void view.show({ file: view.log?.name ?? "", line: Number.parseInt(text, 10) || line });
    this.question = { label: "Line", text: "", change };
  }

  openHelp(): void {
    this.help = 0;
  }

  quit(): void {
    this.hasQuit = true;
  }

  private jump(at: Position | undefined, resource?: string): void {
    if (!at) return;
    if (this.log.view.show(at, resource)) {
      this.origin = this.screen;
      this.screen = this.log;
    } else this.message = `That is in ${at.file}, which holds secrets in clear and is not shown.`;
  }

  private type(question: Question, key: string): void {
    if (key === "enter" || key === "escape") this.question = undefined;
    if (key === "up" || key === "down") this.move(key === "up" ? -1 : 1);
    let { text } = question;
    if (key === "escape" || key === "C-u") text = "";
    else if (key === "backspace") text = [...text].slice(0, -1).join("");
    else if ([...key].length === 1) text += key;
    if (text === question.text) return;
    question.text = text;
    question.change(text);
  }

  private pressInHelp(scrolled: number, key: string): void {
    const step = ["down", "j"].includes(key) ? 1 : ["up", "k"].includes(key) ? -1 : 0;
    this.help = step ? Math.max(0, scrolled + step) : undefined;
  }

  private footer(ink: Ink): string {
    const { question, message } = this;
    if (question) {
      const text = clipStart(printable(question.text), ink.width - 40);
      return ` ${ink.bold(`${question.label}:`)} ${text}${ink.invert(" ")}  ${ink.dim("Enter keeps, Esc clears")}`;
    }
    if (message) return ` ${ink.yellow(clipEnd(printable(message), ink.width - 2))}`;
    return this.help === undefined ? footerLine(this.screen.name, ink) : ink.dim(" Any other key closes the help.");
  }
}
