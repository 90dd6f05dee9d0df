/** A source file's own text. */
declare module "*?text" {
  const text: string;
  export default text;
}
