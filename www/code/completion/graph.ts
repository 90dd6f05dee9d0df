// The package's types, cut down to what completion needs. scripts/reference/type-graph.js writes them.

/** The types that a value may have, as positions in `TypeGraph.types`. */
export type Union = number[];

export interface TypeNode {
  /** Positions in `TypeGraph.members`, by name. */
  members?: Record<string, number>;
  /** What a call gives, with or without `new`. */
  result?: Union;
  /** The elements of a tuple. */
  items?: Union[];
  /** The elements of a list, or the values of a record. */
  item?: Union;
  awaited?: Union;
  /** The class of JavaScript's own that it is an instance of. */
  builtin?: string;
  /** For a generic result: it is like the call's first argument, or like what that argument returns. */
  like?: "argument" | "result";
}

export interface MemberNode {
  forms: string[];
  doc: string;
  type: Union;
}

export interface TypeGraph {
  /** By the name that imports them. */
  modules: Record<string, Union>;
  types: TypeNode[];
  members: MemberNode[];
}
