/** What a section of the playground tells the rest of the page, once it is mounted. */
export interface Panel {
  /** Called when the section comes into view or leaves it. */
  setVisible?(visible: boolean): void;
  /** Takes a file that was dropped on the page. */
  open?(file: File): void;
}
