//! Builds a module around one function, `run(arguments, count)`, over the main module's memory.
//!
//! The module imports `host.memory`, and each function that it calls as `host.N`, where N is that function's position
//! in the main module's table. It must not import the table: the V8 of Node 20 never frees an instance that does.

use wasm_encoder::{
    CodeSection, EntityType, ExportKind, ExportSection, Function, FunctionSection, ImportSection, InstructionSink,
    MemArg, MemArgTarget, MemoryType, Module, TypeSection, ValType,
};

#[derive(Clone, Copy, Default)]
pub struct Target {
    pub relaxed: bool,
    /// Whether the memory is shared, which a module must declare.
    pub shared: bool,
}

pub type Local = u32;

/// The address of the kernel's words of arguments.
pub const ARGUMENTS: Local = 0;
pub const COUNT: Local = 1;

/// Positions in the module's type section.
#[derive(Clone, Copy)]
pub enum FunctionType {
    Kernel,
    Float1,
    Float2,
    Float4,
    Integer2,
}

pub fn at(offset: usize) -> MemArg {
    MemArg { offset: offset as u64, align: 0, target: MemArgTarget::Memory(0), ordering: None }
}

pub struct Assembler {
    pub target: Target,
    body: Vec<u8>,
    locals: Vec<ValType>,
    /// The address and type of each function that is called.
    imports: Vec<(usize, FunctionType)>,
}

impl Assembler {
    pub fn new(target: Target) -> Self {
        Self { target, body: Vec::new(), locals: Vec::new(), imports: Vec::new() }
    }

    pub fn code(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.body)
    }

    /// Pops the top of the stack into a new local.
    fn keep(&mut self, kind: ValType) -> Local {
        self.locals.push(kind);
        let local = COUNT + self.locals.len() as Local;
        self.code().local_set(local);
        local
    }

    pub fn keep_vector(&mut self) -> Local {
        self.keep(ValType::V128)
    }

    pub fn keep_word(&mut self) -> Local {
        self.keep(ValType::I32)
    }

    /// Reads the word at `offset` bytes into the arguments.
    pub fn argument(&mut self, offset: usize) -> Local {
        self.code().local_get(ARGUMENTS).i32_load(at(offset));
        self.keep_word()
    }

    #[inline(never)]
    pub fn get(&mut self, local: Local) -> &mut Self {
        self.code().local_get(local);
        self
    }

    pub fn increase(&mut self, local: Local, amount: i32) {
        self.code().local_get(local).i32_const(amount).i32_add().local_set(local);
    }

    /// Calls a function of the main module. In wasm a function's address is its position in the table.
    pub fn call(&mut self, address: usize, signature: FunctionType) {
        let index = self.imports.iter().position(|&(known, _)| known == address).unwrap_or(self.imports.len());
        if index == self.imports.len() {
            self.imports.push((address, signature));
        }
        self.code().call(index as u32);
    }

    pub fn finish(mut self) -> Vec<u8> {
        use ValType::{F64, I32, I64};
        let mut types = TypeSection::new();
        let signatures: [(&[ValType], &[ValType]); 5] =
            [(&[I32; 2], &[]), (&[F64], &[F64]), (&[F64; 2], &[F64]), (&[F64; 4], &[F64]), (&[I64; 2], &[I64])];
        for (parameters, results) in signatures {
            types.ty().function(parameters.iter().copied(), results.iter().copied());
        }

        let shared = self.target.shared;
        let maximum = shared.then_some(1 << 16);
        let memory = MemoryType { minimum: 0, maximum, memory64: false, shared, page_size_log2: None };
        let mut imports = ImportSection::new();
        imports.import("host", "memory", EntityType::Memory(memory));
        for &(address, signature) in &self.imports {
            imports.import("host", &address.to_string(), EntityType::Function(signature as u32));
        }

        self.code().end();
        let mut function = Function::new_with_locals_types(self.locals);
        function.raw(self.body);
        let mut module = Module::new();
        module
            .section(&types)
            .section(&imports)
            .section(FunctionSection::new().function(FunctionType::Kernel as u32))
            .section(ExportSection::new().export("run", ExportKind::Func, self.imports.len() as u32))
            .section(CodeSection::new().function(&function));
        module.finish()
    }
}
