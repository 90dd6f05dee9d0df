// What scripts/site writes for the manual's screen.

/** The file manual/contents.json: the README, and then the pages of its table. */
export type Contents = { name: string; title: string }[];

/** The file manual/NAME.json. */
export interface Page {
  html: string;
}

/** A heading and the text under it. The file passages.json lists them. */
export interface Passage {
  address: string;
  page: string;
  heading: string;
  text: string;
}

/** An entry of the reference. The file definitions.json lists them. */
export interface Definition {
  /** The module or class that it is a member of. */
  owner: string;
  name: string;
  forms: string[];
  doc: string;
  /** The title of the part of the reference that lists it. */
  section: string;
}
