import { urlDecoded } from "../../model/text.js";

/** A list or a map with fewer members is left whole. */
export const LARGE_GROUP_SIZE = 20;

/** A list, map or block found in a text. */
interface Group {
  /** The names that it is nested under, outermost first. */
  names: string[];
  members: string[];
}

/** Decides which members of a large group to keep. */
export type Choose = (group: Group) => boolean[];

interface OpenGroup {
  name: string;
  /** The group's text so far, split after each member. */
  pieces: string[];
}

const BRACKET_TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[[\]{}(),]|[^"[\]{}(),]+/g;
const LAST_NAME = /([\w-]+)"? ?[:=] ?$|([\w-]+): was cty\.\w+$|(cty)\.\w+$/;

function append({ pieces }: OpenGroup, text: string): void {
  pieces.push((pieces.pop() ?? "") + text);
}

function keptMembers(members: string[], frames: readonly OpenGroup[], choose: Choose): string[] {
  if (members.length < LARGE_GROUP_SIZE) return members;
  const stays = choose({ names: frames.map(({ name }) => name).filter(Boolean), members });
  return members.filter((_, index) => stays[index]);
}

/**
 * The text to keep between two brackets. A plan puts a comma after a list's last element, and none after map entries.
 */
function bracketContentOf(pieces: string[], frames: readonly OpenGroup[], choose: Choose): string {
  const isByLine = pieces.length === 1;
  const members = isByLine ? pieces.join("").split("\n") : pieces;
  const isBlank = (text = "x"): boolean => text.length < 200 && !text.trim();
  const start = isByLine ? members.splice(0, 1) : [];
  const end = isBlank(members.at(-1)) ? members.splice(-1) : [];
  return [...start, ...keptMembers(members, frames, choose), ...end].join(isByLine ? "\n" : ",");
}

/** Drops members from the large groups of JSON, a plan or cty's notation. Brackets that do not close are left alone. */
export function thinBrackets(text: string, choose: Choose): string {
  const root: OpenGroup = { name: "", pieces: [""] };
  const frames = [root];
  let before = "";
  for (const [token] of text.matchAll(BRACKET_TOKEN)) {
    const frame = frames.at(-1) ?? root;
    if ("[{(".includes(token)) {
      append(frame, token);
      frames.push({ name: LAST_NAME.exec(before)?.slice(1).find(Boolean) ?? "", pieces: [""] });
    } else if (frame !== root && "]})".includes(token)) {
      const content = bracketContentOf(frame.pieces, frames, choose);
      frames.pop();
      append(frames.at(-1) ?? root, content + token);
    } else if (frame !== root && token === ",") frame.pieces.push("");
    else append(frame, token);
    before = (before + token.slice(-100)).slice(-100);
  }
  return frames.map(({ pieces }) => pieces.join(",")).join("");
}

/** Drops members from the large groups of an XML text. */
export function thinXml(text: string, choose: Choose): string {
  const root: OpenGroup = { name: "", pieces: [""] };
  const frames = [root];
  for (const [token, slash, name] of text.matchAll(/<(\/?)([\w:.-]+)[^<>]*(?<!\/)>|<?[^<]+|</g)) {
    const frame = frames.at(-1) ?? root;
    if (name && !slash) {
      append(frame, token);
      frames.push({ name, pieces: [""] });
    } else if (name && frame !== root) {
      const end = frame.pieces.pop();
      const content = keptMembers(frame.pieces, frames, choose).join("");
      frames.pop();
      append(frames.at(-1) ?? root, content + end + token);
      frames.at(-1)?.pieces.push("");
    } else append(frame, token);
  }
  return frames.flatMap(({ pieces }) => pieces).join("");
}

/** Drops members from the large lists of a form, which are numbered: `Rules.member.1.Port=22`. */
export function thinForm(text: string, choose: Choose): string {
  const fields = text.split("&");
  const lists = new Map<string, Map<string, string[]>>();
  for (const field of fields) {
    const [, list, number] = /^([^=]*)\.(\d+)[.=]/.exec(field) ?? [];
    if (!list || !number) continue;
    const elements = lists.get(list) ?? new Map<string, string[]>();
    lists.set(list, elements.set(number, [...(elements.get(number) ?? []), field]));
  }
  const dropped = new Set<string>();
  for (const [list, elements] of lists) {
    if (elements.size < LARGE_GROUP_SIZE) continue;
    const byNumber = [...elements].sort(([one], [other]) => Number(one) - Number(other)).map(([, own]) => own);
    const quoted = (field: string): string =>
      JSON.stringify(urlDecoded(field.replace(/^[^=]*=/, "").replaceAll("+", " ")));
    const stays = choose({ names: list.split("."), members: byNumber.map((own) => own.map(quoted).join()) });
    for (const field of byNumber.filter((_, index) => !stays[index]).flat()) dropped.add(field);
  }
  return fields.filter((field) => !dropped.has(field)).join("&");
}
