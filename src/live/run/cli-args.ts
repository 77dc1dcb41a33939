// Reads a subcommand's flags, which come from the command line and from the TF_CLI_ARGS variables.

/** Splits a variable's value into words, as a shell would. */
export function splitShellWords(text = ""): string[] {
  const words = text.match(/(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|\S)+/gs) ?? [];
  return words.map((word) =>
    word.replace(
      /"((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)/gs,
      (_, double?: string, single?: string, escaped?: string) =>
        double?.replace(/\\(.)/gs, "$1") ?? single ?? escaped ?? "",
    ),
  );
}

/** The arguments of the subcommand at `index`, in Terraform's order: of two flags, the later one wins. */
export function subcommandArguments(command: readonly string[], index: number, env: NodeJS.ProcessEnv): string[] {
  return [
    ...splitShellWords(env[`TF_CLI_ARGS_${command[index]}`]),
    ...splitShellWords(env.TF_CLI_ARGS),
    ...command.slice(index + 1),
  ];
}

/** Each use of the flags that `names` matches, whether it is written `-out=FILE` or `-out FILE`. */
export function flagsIn(args: readonly string[], names: RegExp): { name: string; value: string }[] {
  return args.flatMap((word, index) => {
    const [, name = "", value] = /^--?([\w-]+)(?:=(.*))?$/s.exec(word) ?? [];
    return names.test(name) ? [{ name, value: value ?? args[index + 1] ?? "" }] : [];
  });
}

/** Quotes and joins words into the value of a TF_CLI_ARGS variable. */
export function asCliArgs(words: readonly string[]): string {
  return words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
}
