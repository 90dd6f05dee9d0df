// What `import … from "numlane"` means in the editor.
export * from "numlane";
