// What `import … from "numlane/torch"` means in the editor.
export * from "numlane/torch";
