import type { Primitive } from "../model/value.js";
import { type Call, forEachArgument } from "./call.js";
import { areClockReadings, areRepacked, isStamped, TIME } from "./clock.js";
import { type Both, onBoth, otherSide, type Reason, SIDES, type Side } from "./difference.js";
import { isSupplied, type Origin } from "./provenance.js";
import type { Recording } from "./recording.js";
import {
  haveOneSkeleton,
  isCounterName,
  isDecimal,
  isIdName,
  isIpAddress,
  isJumbled,
  isTokenName,
  piecesOf,
  skeletonOf,
  withPieces,
} from "./shapes.js";
import { sharedEnds } from "./shared-ends.js";

/** Used in place of a field name when the value is a path segment. */
export const IN_PATH = "path id";
/** An id shorter than this may well be reused, for two objects or in both runs. */
const SHORTEST_UNIQUE = 8;

/** Removes the leading and trailing words that two pieces have in common. */
function differingWords({ before, after }: Both<string>): Both<string> {
  const [ones, others] = [before.split(/([-_])/), after.split(/([-_])/)];
  const { head, tail } = sharedEnds(ones, others);
  const middle = (words: string[]): string => words.slice(head, words.length - tail).join("");
  return { before: middle(ones), after: middle(others) };
}

/** Decides whether two values of the same field differ only because they come from different runs. */
export class NoiseJudge {
  private readonly contents = new WeakMap<Call, string>();

  constructor(
    private readonly runs: Both<Recording>,
    private readonly isSecret: (value: string) => boolean,
  ) {}

  reasonFor(name: string, values: Both<Primitive>, calls: Both<Call>): Reason | undefined {
    if (SIDES.some((side) => values[side] === null || values[side] === "" || typeof values[side] === "boolean"))
      return undefined;
    const texts = onBoth((side) => String(values[side]));
    if (texts.before === texts.after) return undefined;
    if (isTokenName(name)) return "token";
    if (SIDES.some((side) => this.runs[side].renewed.has(`${calls[side].verb}\n${name}`))) return "retried";
    if (areRepacked(texts)) return "time";
    if (this.nameOtherObjects(texts)) return undefined;
    if (this.areSupplied(name, texts)) return this.reasonForSupplied(name, texts);
    // A password looks as random as an id, but a changed password is a real difference.
    if (name !== IN_PATH && SIDES.some((side) => this.isSecret(texts[side]))) return undefined;
    const reason = this.reasonByParts(name, texts, calls);
    return reason === "unexplained" && this.areOneResourcesIds(texts) ? "generated" : reason;
  }

  reasonForHeader(name: string, values: Both<string>, calls: Both<Call>): Reason | undefined {
    const isCondition = name.startsWith("if-") && SIDES.every((side) => values[side] !== "*");
    return isCondition || this.isNewOnEachRequest(name) ? "token" : this.reasonFor(name, values, calls);
  }

  isNewOnEachRequest(header: string): boolean {
    return SIDES.some((side) => this.runs[side].headers.isNonce(header));
  }

  hasTornHeader(calls: Both<Call>): boolean {
    return SIDES.some((side) =>
      Object.keys(calls[side].settings ?? {}).some((name) => this.runs[side].headers.isTorn(name)),
    );
  }

  /**
   * Replaces the parts of a value that may be specific to this run with `*`. `broadly` also masks ids that both runs
   * have.
   */
  masked(side: Side, text: string, broadly: boolean): string {
    return withPieces(text.replace(TIME, "*"), (piece) => {
      if (isDecimal(piece)) return piece === text ? "*" : skeletonOf(piece);
      if (!broadly && this.originOf(otherSide(side), piece)) return piece;
      const skeleton = skeletonOf(piece);
      if (skeleton !== piece) return "*";
      const origin = this.originOf(side, piece);
      const isId =
        origin && isSupplied(origin)
          ? (origin.role ?? origin.maker)
          : origin?.role === "own" && !/^[a-z_-]+$/.test(piece);
      return isId || (piece.length >= SHORTEST_UNIQUE && isJumbled(piece)) ? "*" : piece;
    });
  }

  /** The masked content of the write that created an id. It identifies the object among its siblings in either run. */
  makerOf(side: Side, value: string): string | undefined {
    const origin = this.originOf(side, value);
    if (value.length < SHORTEST_UNIQUE || !origin || !isSupplied(origin) || !origin.maker) return undefined;
    const { maker } = origin;
    let content = this.contents.get(maker);
    if (content === undefined) {
      const sent = maker.path.split("/").map((segment) => this.masked(side, segment, true));
      forEachArgument(maker, (leaf, name) => {
        const text = String(leaf);
        if (!isTokenName(name)) sent.push(isDecimal(text) && !isIdName(name) ? text : this.masked(side, text, true));
      });
      content = sent.sort().join("\n");
      this.contents.set(maker, content);
    }
    return content;
  }

  private originOf(side: Side, value: string): Origin | undefined {
    return this.runs[side].provenance.of(value);
  }

  /**
   * Whether two ids belong to different objects: both runs know both ids, or different resources created them with
   * different requests.
   */
  private nameOtherObjects(texts: Both<string>): boolean {
    if (SIDES.some((side) => texts[side].length < SHORTEST_UNIQUE)) return false;
    const makers = onBoth((side) => this.makerOf(side, texts[side]));
    if (makers.before === undefined || makers.after === undefined)
      return SIDES.every((side) => this.originOf(otherSide(side), texts[side]));
    const { before, after } = onBoth((side) => this.originOf(side, texts[side])?.maker?.address);
    return before !== undefined && after !== undefined && before !== after && makers.before !== makers.after;
  }

  /**
   * Whether the API generated both values. Appearing in a response first is not enough, because a setting that is read
   * and then written back is not noise.
   */
  private areSupplied(name: string, texts: Both<string>): boolean {
    return SIDES.every((side) => {
      const [text, origin] = [texts[side], this.originOf(side, texts[side])];
      if (!origin || !isSupplied(origin)) return false;
      if (isDecimal(text) && text.length < SHORTEST_UNIQUE) return isIdName(name) || isCounterName(name);
      if (origin.role === "counter") return !text.includes(".");
      return origin.role !== undefined || origin.maker !== undefined || isIpAddress(text) || isJumbled(text);
    });
  }

  /**
   * An id that a run looked up may be a different object's in the other run, as when a data source finds a newer image.
   */
  private reasonForSupplied(name: string, texts: Both<string>): Reason {
    const wasFound = SIDES.some((side) => {
      const origin = this.originOf(side, texts[side]);
      if (!origin || origin.role === "counter" || isCounterName(name)) return false;
      return (origin.isLookedUp || !isIpAddress(texts[side])) && this.runs[side].provenance.wasFound(origin);
    });
    return wasFound && !this.areOneResourcesIds(texts) ? "unexplained" : "supplied";
  }

  private areOneResourcesIds(texts: Both<string>): boolean {
    const { before, after } = onBoth((side) => this.runs[side].provenance.holderOf(texts[side]));
    return before !== undefined && before === after;
  }

  /** Compares a link, an ARN or a description piece by piece. The text around the ids and times must be the same. */
  private reasonByParts(name: string, texts: Both<string>, calls: Both<Call>): Reason | undefined {
    const times = onBoth((side) => texts[side].match(TIME) ?? []);
    const sentAt = onBoth((side) => calls[side].time);
    const areReadings =
      times.before.length === times.after.length &&
      times.before.every((before, index) => {
        const after = times.after[index] ?? "";
        return before === after || areClockReadings(name, { before, after }, sentAt);
      });
    const rests = areReadings ? onBoth((side) => texts[side].replace(TIME, "*")) : texts;
    if (rests.before === rests.after) return "time";
    if (withPieces(rests.before, () => "_") !== withPieces(rests.after, () => "_")) return undefined;
    const pieces = onBoth((side) => piecesOf(rests[side]));
    let reason: Reason | undefined;
    for (const [index, before] of pieces.before.entries()) {
      const after = pieces.after[index] ?? "";
      if (before === after) continue;
      // A piece between slashes is treated like a path segment.
      const isInLink = !isIpAddress(rests.before) && rests.before.includes(`/${before}`) && !/\s/.test(rests.before);
      const own = this.reasonForPiece(name, { before, after }, isInLink, sentAt);
      if (!own) return undefined;
      if (reason !== "unexplained") reason = own;
    }
    return reason;
  }

  private reasonForPiece(
    name: string,
    pieces: Both<string>,
    isInLink: boolean,
    sentAt: Both<number | undefined>,
  ): Reason | undefined {
    if (this.nameOtherObjects(pieces)) return undefined;
    if (this.areSupplied(isInLink ? IN_PATH : name, pieces)) return this.reasonForSupplied(name, pieces);
    const words = differingWords(pieces);
    if (SIDES.every((side) => words[side].length > 3) && this.areSupplied(name, words))
      return this.reasonForSupplied(name, words);
    if (!this.lookLikeIds(name, pieces, isInLink)) return undefined;
    const areStamped = SIDES.every((side) => !/[-_]/.test(words[side]) && isStamped(words[side], sentAt[side]));
    return areStamped || this.areOneResourcesIds(pieces) ? "generated" : "unexplained";
  }

  private lookLikeIds(name: string, pieces: Both<string>, isInLink: boolean): boolean {
    if (haveOneSkeleton(pieces.before, pieces.after)) return true;
    if (!isIdName(name) && !isInLink) return false;
    // An id that came from the state was not created in this log, but responses still return it in an id field.
    const areOwnIds = SIDES.every((side) => this.originOf(side, pieces[side])?.role === "own");
    if (isDecimal(pieces.before) && isDecimal(pieces.after)) return areOwnIds || name === IN_PATH;
    const words = differingWords(pieces);
    if (words.before.length !== words.after.length || words.before.length < 5) return false;
    const areOpaque = SIDES.every((side) => /\d|^[A-Z]+$/.test(words[side]));
    return (areOwnIds && areOpaque) || isJumbled(words.before) || isJumbled(words.after);
  }
}
