/** Detects how an apply ended from its console output, in any wrapper's format and with `-json`. */
export class ApplyEnding {
  /** Exit code 0 does not prove this: Terragrunt also exits with 0 when the user declines its prompt. */
  isComplete = false;
  /** The plan used `-target` or `-exclude`. For a saved plan, only this warning shows that in every version. */
  isTargeted = false;

  readonly line = (text: string): void => {
    this.isComplete ||= text.includes("Apply complete!") || text.includes("Destroy complete!");
    this.isTargeted ||= text.includes("Applied changes may be incomplete");
  };
}
