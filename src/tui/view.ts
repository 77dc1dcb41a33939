import { messageOf } from "../model/errors.js";
import type { Position } from "../model/position.js";
import { counted } from "../model/text.js";
import { clipEnd } from "../report/layout.js";
import { printable } from "../report/printable.js";
import { Query } from "../report/search/query.js";
import { footerLine, tabLine, tabsOf } from "./chrome.js";
import type { Exploration } from "./data/exploration.js";
import { SUMMARY } from "./data/finding-rows.js";
import { FooterPrompt } from "./footer-prompt.js";
import type { Box, Ink, Link } from "./frame.js";
import { helpBoxes } from "./help.js";
import { commandForKey, directionOf, type KeyCommand } from "./keys.js";
import { type SaveFile, saveFinding } from "./save-finding.js";
import { FindingsScreen } from "./screens/findings.js";
import { ListScreen } from "./screens/list-screen.js";
import { LogScreen } from "./screens/log.js";
import { RequestsScreen } from "./screens/requests.js";
import { ResourcesScreen } from "./screens/resources.js";
import type { Screen } from "./screens/screen.js";

const MIN_SCREEN_WIDTH = 50;
const MIN_SCREEN_HEIGHT = 12;
const WHEEL_ROWS = 3;
const FAR = Number.MAX_SAFE_INTEGER;
const SYNTAX = 'both words  one|other  !not  "a phrase"';

export type Gesture = "click" | "wheelup" | "wheeldown";

/** The whole state of the interface: keys and clicks go in, and boxes come out. It needs no terminal. */
export class View {
  screen: Screen;
  hasQuit = false;
  /** Shown in the footer until the next key press. */
  message: string | undefined;
  /** Text for the clipboard, until the terminal has taken it. */
  copied: string | undefined;
  readonly log: LogScreen;
  private readonly findings: FindingsScreen;
  private readonly requests: RequestsScreen;
  private readonly resources: ResourcesScreen;
  private readonly screens: Screen[];
  private prompt: FooterPrompt | undefined;
  /** How far the help is scrolled, while it is open. */
  private help: number | undefined;
  /** The screens from which links were followed. Esc returns to the last one. */
  private origins: Screen[] = [];

  private readonly commands: Record<KeyCommand, (key: string) => void> = {
    goToView: (key) => this.switchTo(Number(key) - 1),
    nextView: (key) => this.switchTo((this.screens.indexOf(this.screen) + directionOf(key) + 4) % 4),
    step: (key) => this.screen.move(directionOf(key)),
    page: (key) => this.screen.move(directionOf(key) * this.screen.page),
    end: (key) => this.screen.move(directionOf(key) * FAR),
    pane: (key) => this.screen.sideways(directionOf(key)),
    scroll: (key) => this.screen.sideways(directionOf(key)),
    open: () => this.follow(this.list?.open()),
    back: () => this.back(),
    search: () => this.askSearch(),
    nextMatch: (key) => this.screen.nextMatch(directionOf(key)),
    copy: (key) => this.copy(key === "Y"),
    zoom: () => this.list?.toggleZoom(),
    headers: () => this.list?.toggleRoutine(),
    resourceLog: () => this.showResource(),
    harmless: () => this.findings.toggleHarmless(),
    save: () => this.save(),
    diff: () => this.requests.toggleDiff(),
    order: () => this.resources.toggleOrder(),
    keepLines: () => this.ask("Filter", this.log.view.kept.text, (text) => this.log.view.keep(new Query(text)), SYNTAX),
    level: () => this.log.view.nextLevel(),
    resource: () => this.ask("Resource", this.log.view.resource, (text) => this.log.view.narrow(text)),
    prefixes: () => this.log.togglePrefixes(),
    line: () => this.askLine(),
    file: () => this.log.view.nextPart(),
    help: () => {
      this.help = 0;
    },
    quit: () => {
      this.hasQuit = true;
    },
  };

  constructor(
    private readonly data: Exploration,
    private readonly saveFile: SaveFile,
    showsHarmless = false,
  ) {
    this.findings = new FindingsScreen(data, showsHarmless);
    this.requests = new RequestsScreen(data);
    this.resources = new ResourcesScreen(data);
    this.log = new LogScreen(data);
    this.screens = [this.findings, this.requests, this.resources, this.log];
    this.screen = this.findings;
  }

  get isBusy(): boolean {
    return this.screens.some(({ isBusy }) => isBusy);
  }

  private get list(): ListScreen<unknown> | undefined {
    return this.screen instanceof ListScreen ? this.screen : undefined;
  }

  /** Continues filtering and searching until the deadline, starting with the visible screen. */
  work(deadline: number): void {
    this.screen.work(deadline);
    if (!this.screen.isBusy) this.screens.find(({ isBusy }) => isBusy)?.work(deadline);
  }

  press(key: string): void {
    this.message = undefined;
    const command = commandForKey(key, this.screen.name);
    if (this.prompt && !["C-c", "up", "down"].includes(key)) {
      if (!this.prompt.type(key)) this.prompt = undefined;
    } else if (this.help !== undefined && key !== "C-c")
      this.help = command === "step" ? Math.max(0, this.help + directionOf(key)) : undefined;
    else if (command) this.commands[command](key);
  }

  mouse(gesture: Gesture, x: number, y: number): void {
    this.message = this.prompt = undefined;
    const rows = gesture === "wheelup" ? -WHEEL_ROWS : WHEEL_ROWS;
    if (this.help !== undefined) this.help = gesture === "click" ? undefined : Math.max(0, this.help + rows);
    else if (gesture !== "click") {
      this.screen.point(x, y, false);
      this.screen.move(rows);
    } else if (y === 0) {
      const tabs = tabsOf(this.screens);
      this.switchTo(tabs.findIndex((_, index) => x < tabs.slice(0, index + 1).join("").length));
    } else if (this.screen.point(x, y, true)) this.commands.open("enter");
  }

  draw(width: number, height: number, palette: Ink): Box[] {
    const ink = { ...palette, width };
    const row = (top: number, line: string): Box => ({ left: 0, top, width, height: 1, lines: [line] });
    if (width < MIN_SCREEN_WIDTH || height < MIN_SCREEN_HEIGHT)
      return [row(0, clipEnd("Window too small. q quits.", width))];
    const area = { left: 0, top: 1, width, height: height - 2 };
    let boxes: Box[];
    if (this.help === undefined) boxes = this.screen.draw(area, ink);
    else [boxes, this.help] = helpBoxes(area, this.help, ink);
    return [row(0, tabLine(this.screens, this.screen, this.data, ink)), ...boxes, row(height - 1, this.footer(ink))];
  }

  private switchTo(index: number): void {
    this.screen = this.screens[index] ?? this.screen;
    this.origins = [];
  }

  private enter(screen: Screen): void {
    this.origins.push(this.screen);
    this.screen = screen;
  }

  private back(): void {
    const origin = this.list?.isZoomed ? undefined : this.origins.pop();
    if (origin) this.screen = origin;
    else this.screen.goBack();
  }

  private follow(link: Link | undefined): void {
    if (!link) return;
    if ("toggle" in link) link.toggle();
    else if ("exchange" in link) {
      this.requests.show(link.exchange);
      this.enter(this.requests);
    } else if ("finding" in link) {
      this.findings.show(link.finding);
      this.enter(this.findings);
    } else this.showLine(link);
  }

  private showLine(at: Position, resource?: string): void {
    if (this.log.view.show(at, resource)) this.enter(this.log);
    else this.message = `Cannot show ${at.file}: the file may contain unredacted secrets.`;
  }

  private showResource(): void {
    const { list, data } = this;
    const item = list?.listing.selected;
    const address = item === undefined ? undefined : list?.addressOf(item);
    if (!address) this.message = "This row is not matched to a resource.";
    else {
      const at = list?.positionOf(item);
      const first = { file: data.logs[0]?.name ?? "", line: 1 };
      this.showLine(at && data.logNamed(at.file) ? at : first, data.redactor.text(address));
    }
  }

  private copy(whole: boolean): void {
    const text = this.screen.selection(whole)?.trimEnd();
    this.copied = text;
    this.message = text
      ? `Sent ${counted(text.split("\n").length, "line")} to the terminal's clipboard: ${text.trimStart().split("\n", 1)[0]}`
      : "Nothing is selected.";
  }

  private save(): void {
    const finding = this.findings.listing.selected;
    try {
      this.message =
        finding && finding !== SUMMARY
          ? `Saved ${saveFinding(finding, this.data, this.saveFile)}`
          : "Select a finding to save.";
    } catch (error) {
      this.message = `Not saved: ${messageOf(error)}`;
    }
  }

  private ask(label: string, text: string, change: (text: string) => void, hint?: string): void {
    this.prompt = new FooterPrompt(label, text, change, hint);
  }

  private askSearch(): void {
    const { list } = this;
    const { view } = this.log;
    const from = view.line;
    const hint = list === this.requests ? `${SYNTAX}  body:a  status:4xx` : SYNTAX;
    if (list) this.ask("Search", list.listing.query.text, (text) => list.search(text), hint);
    else this.ask("Search", "", (text) => view.search(new Query(text), from), hint);
  }

  private askLine(): void {
    const { view } = this.log;
    const { line } = view;
    this.ask("Line", "", (text) => view.show({ file: view.log?.name ?? "", line: Number.parseInt(text, 10) || line }));
  }

  private footer(ink: Ink): string {
    const { prompt, message } = this;
    if (prompt) return prompt.line(ink);
    if (message) return ` ${ink.yellow(clipEnd(printable(message), ink.width - 2))}`;
    if (this.help !== undefined)
      return ink.dim(" You can also click and use the mouse wheel. Any key except ↓↑ closes the help.");
    return footerLine(this.screen.name, ink);
  }
}
