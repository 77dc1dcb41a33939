/** What an apply's console says of its end, in any wrapper's format and under `-json`. */
export class ApplyEnding {
  /** An exit code of 0 does not show this: Terragrunt gives it when its question is declined. */
  isComplete = false;
  /** Its plan had `-target` or `-exclude`. Nothing else tells that of a saved plan in every version. */
  isTargeted = false;

  readonly line = (text: string): void => {
    this.isComplete ||= text.includes("Apply complete!") || text.includes("Destroy complete!");
    this.isTargeted ||= text.includes("Applied changes may be incomplete");
  };
}
