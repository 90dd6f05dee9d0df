// What is known of how a large buffer is used.

import { settings } from "../runtime/settings.js";

/** A buffer read by this many much smaller results is assumed to be a table or a constant, which is alive anyway. */
const SMALL_READERS_TO_SHARE = 6;
/** Shared buffers total at most this many memory budgets. Dead ones count until the collector finds them. */
const SHARED_BUDGETS = 4;

let sharedBytes = 0;
const finalizer = new FinalizationRegistry<number>((bytes) => {
  sharedBytes -= bytes;
});

export class Usage {
  /** Nodes and the gradient tape read only bytes from `readStart` up to `readEnd`. */
  readStart = 0;
  readEnd: number;
  /** Whether its array was freed, and not just written to. */
  isFreed = false;
  /** Whether a write to this array has ever needed a new buffer, because something still read the old one. */
  isVolatile = false;
  /** How many writes in a row produced it, with nothing reading the array in between. */
  updates = 0;
  /** Whether a recipe has been charged for keeping it alive. */
  isCharged = false;
  /** Whether results of any size may keep it alive. */
  isShared = false;
  private smallReaders = 0;
  /** How often it has been read since its own recipe became too long. */
  readsWhenOld = 0;
  /** Its latest copy, while that is pending. If nothing has used the copy, the user is probably saving it for later. */
  copy: { readonly uses: number } | undefined = undefined;

  constructor(private readonly bytes: number) {
    this.readEnd = bytes;
  }

  /** Notes a reader with a much smaller result. */
  noteSmallReader(): void {
    if (this.isShared || this.isVolatile || ++this.smallReaders < SMALL_READERS_TO_SHARE) return;
    if (sharedBytes + this.bytes > SHARED_BUDGETS * settings.memoryBudget) return;
    this.isShared = true;
    sharedBytes += this.bytes;
    finalizer.register(this, this.bytes, this);
  }

  /** Called when the buffer gives up its bytes. */
  unshare(): void {
    if (!this.isShared) return;
    this.isShared = false;
    sharedBytes -= this.bytes;
    finalizer.unregister(this);
  }
}
