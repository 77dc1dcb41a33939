import { existsSync, readdirSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { isResourceAddress, withoutKeys } from "../../model/address.js";
import type { Finding } from "../../model/finding.js";
import type { Position } from "../../model/position.js";
import { type Blocks, blocksIn, blocksInFile, type ConfigurationBlock, emptyOnError } from "./blocks.js";

const LOCAL_SOURCE = /^\.\.?(?:[\\/]|$)/;
/** Downloaded copies of modules, which are not part of the repository. */
const DOWNLOADED = /(?:^|[\\/])\.(?:terraform|terragrunt-cache)[\\/]/;
const MODULE_CALL_PREFIX = /^module\.[^.]+(?=\.)/;

/** The search for root modules stops after this many folders, so that it ends quickly in a home folder. */
const SEARCHED_FOLDERS = 5_000;

function pathBelow(folder: string, file: string): string | undefined {
  const path = relative(folder, file);
  return isAbsolute(path) || path.split(sep)[0] === ".." ? undefined : path.split(sep).join("/");
}

/** The nearest folder with `.git`. For a checkout made without git, it falls back to the CI runner's workspace. */
function rootAbove(folder: string): string {
  for (let at = folder; ; at = dirname(at)) {
    if (existsSync(join(at, ".git"))) return at;
    if (at === dirname(at)) break;
  }
  const workspace = process.env.GITHUB_WORKSPACE;
  return workspace && pathBelow(workspace, folder) !== undefined ? resolve(workspace) : folder;
}

function only<T>(candidates: readonly T[]): T | undefined {
  return candidates.length === 1 ? candidates[0] : undefined;
}

/** Locates findings in the configuration under the working directory. Files are read when first needed. */
export class Repository {
  private readonly root: string;
  private readonly modules = new Map<string, Blocks>();
  private searched: string[] | undefined;
  /** The search for root modules hit its limit, so some findings may lack a source location. */
  gaveUp = false;

  constructor(private readonly folder = process.cwd()) {
    this.root = rootAbove(folder);
  }

  /** A file's path from the repository root, with forward slashes. Undefined if the file is outside the repository. */
  pathOf(file: string): string | undefined {
    return pathBelow(this.root, resolve(this.folder, file));
  }

  /** The line that Terraform printed, or else the resource's block. If two root modules match, neither is chosen. */
  locate({ source, address = "", unit }: Pick<Finding, "source" | "address" | "unit">): Position | undefined {
    const name = isResourceAddress(address) ? withoutKeys(address) : undefined;
    const printed = source && !DOWNLOADED.test(source.file) && !source.file.startsWith("<") ? source : undefined;
    if (!name && !printed) return undefined;
    const roots = this.rootsOf(unit);
    const declaring = name ? roots.filter((root) => this.declaration(root, name)) : [];
    const holding = (declaring.length ? declaring : roots).filter(
      (root) => printed && existsSync(resolve(root, printed.file)),
    );
    const root = only(holding);
    const declared = name && only(declaring.flatMap((folder) => this.declaration(folder, name) ?? []));
    // If no configuration is found, the path that Terraform printed is still right for a job that ran in this folder.
    const found =
      root && printed
        ? { ...printed, file: resolve(root, printed.file) }
        : declared || (roots.length ? undefined : printed);
    const file = found && this.pathOf(found.file);
    return found && file ? { file, line: found.line } : undefined;
  }

  /** A resource's block, with its path from the working directory. Only the root module in `module` is searched. */
  blockOf({ address = "", unit }: Pick<Finding, "address" | "unit">, module = "."): Position | undefined {
    const root = this.moduleIn(resolve(this.folder, module, unit ?? "."));
    const block = root && isResourceAddress(address) ? this.declaration(root, withoutKeys(address)) : undefined;
    return block && { file: relative(this.folder, block.file), line: block.line };
  }

  private blocksOf(folder: string): Blocks {
    const blocks = this.modules.get(folder) ?? blocksIn(folder);
    this.modules.set(folder, blocks);
    return blocks;
  }

  /** Finds the block that declares a name. A remote module is not in the repository, so its `module` block is used. */
  private declaration(folder: string, name: string): ConfigurationBlock | undefined {
    const step = MODULE_CALL_PREFIX.exec(name)?.[0];
    const block = this.blocksOf(folder).get(step ?? name);
    if (!step || !block?.source || !LOCAL_SOURCE.test(block.source)) return block;
    const inner = this.declaration(resolve(folder, block.source), name.slice(step.length + 1));
    return inner && this.pathOf(inner.file) ? inner : block;
  }

  /** The root module of a folder: the folder itself, or the local source that its terragrunt.hcl names. */
  private moduleIn(folder: string): string | undefined {
    const source = new Map(blocksInFile(join(folder, "terragrunt.hcl"))).get("terraform")?.source ?? "";
    if (LOCAL_SOURCE.test(source)) return resolve(folder, source);
    return this.blocksOf(folder).size ? folder : undefined;
  }

  /** The folders in which Terraform may have run. */
  private rootsOf(unit: string | undefined): string[] {
    const unitFolder = unit && resolve(this.folder, unit);
    const folder = unitFolder && existsSync(unitFolder) ? unitFolder : this.folder;
    const module = this.moduleIn(folder);
    if (module) return [module];
    this.searched ??= this.rootModules();
    return folder === this.folder ? this.searched : [];
  }

  /** The modules below the working directory that no other module calls: the possible targets of `terraform -chdir`. */
  private rootModules(): string[] {
    const folders = [this.folder];
    for (const folder of folders) {
      this.gaveUp = folders.length > SEARCHED_FOLDERS;
      if (this.gaveUp) return [];
      for (const entry of emptyOnError(() => readdirSync(folder, { withFileTypes: true })))
        if (entry.isDirectory() && !/^\.|^node_modules$/.test(entry.name)) folders.push(join(folder, entry.name));
    }
    const modules = folders.filter((folder) => this.blocksOf(folder).size);
    const called = new Set(
      modules.flatMap((folder) =>
        [...this.blocksOf(folder).values()].flatMap(({ source }) => (source ? resolve(folder, source) : [])),
      ),
    );
    return modules.filter((folder) => !called.has(folder));
  }
}

/** The note that a report includes when `gaveUp` is set. */
export const GAVE_UP_NOTE = `Findings point at the log instead of the configuration, because the working directory has no .tf file and over ${SEARCHED_FOLDERS} folders to search. Run tflog-scan in the root module's folder.`;
