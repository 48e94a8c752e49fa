//! The symbols that globals become.

use gcn_mir::{Alias, Error, Function, Global, Linkage, Result, Space, Symbol, SymbolData, SymbolKind, ValueDef};

use super::body::Body;
use super::globals::Meaning;
use super::{
    Class, Constant, ConstantId, Declaration, Entity, GlobalId, Linking, Operator, Translator, Typed, Variable,
};
use crate::error::{invalid, place, quoted, unsupported};

impl Translator {
    /// Makes all symbols, once all globals, named types and initializers are known: first the variables and then the
    /// functions, each in the order of the input.
    pub fn make_symbols(&mut self) -> Result<()> {
        let mut declared = std::mem::take(&mut self.globals.declared);
        declared.sort_by_key(|&id| self.globals[id].declaration.map(|it| !matches!(it.entity, Entity::Variable(_))));
        for &id in &declared {
            self.meaning(id)?;
        }
        for &id in &declared {
            self.body.builder.source = self.globals[id].source;
            match (self.globals[id].meaning, self.globals[id].declaration.map(|it| it.entity)) {
                (Meaning::Symbol(symbol), _) => self.initialize_symbol(symbol)?,
                (Meaning::Alias(_), _) => self.export_alias(id)?,
                (_, Some(Entity::Variable(Variable { initializer: Some(list), .. })))
                    if is_list_of_used(self.globals.name(id)) =>
                {
                    self.retain(list)?;
                }
                (_, Some(Entity::Variable(Variable { initializer: Some(list), .. })))
                    if let Some(table) = table_of(self.globals.name(id)) =>
                {
                    self.add_table_entries(id, table, list)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// What a use of a global stands for.
    #[inline]
    pub(super) fn meaning(&mut self, id: GlobalId) -> Result<Meaning> {
        if let Meaning::Unknown = self.globals[id].meaning {
            self.globals[id].meaning = self.make_symbol(id).map_err(|error| place(error, self.globals[id].source))?;
        }
        Ok(self.globals[id].meaning)
    }

    fn make_symbol(&mut self, id: GlobalId) -> Result<Meaning> {
        let name = self.globals.name(id);
        let Some(declaration) = self.globals[id].declaration else {
            return Ok(Meaning::Unknown);
        };
        let section = self.globals.text(declaration.section);
        let section = String::from_utf8_lossy(section).into_owned();
        let mut refusal = section.contains('\0').then(|| "a section whose name has a zero byte".to_owned());
        let (kind, is_defined) = match declaration.entity {
            Entity::Alias(target) => return Ok(Meaning::Alias(target)),
            Entity::Variable(_) if section == "llvm.metadata" || is_list_of_used(name) || table_of(name).is_some() => {
                return Ok(Meaning::Nothing);
            }
            _ if declaration.linking == Linking::List => {
                return unsupported(format_args!("the appending global {}", quoted(name)));
            }
            Entity::Function(..) => (SymbolKind::Function, self.globals.header(id).is_some_and(|it| it.has_body)),
            Entity::Variable(variable) => {
                if variable.is_thread_local {
                    refusal = Some("`thread_local`".into());
                }
                (SymbolKind::Global(self.lay_out(variable, declaration)?), variable.initializer.is_some())
            }
        };
        let source = self.globals[id].source;
        let data = SymbolData {
            name: symbol_name(self.globals.name(id), self.module.symbols.len())?,
            kind,
            is_defined,
            linkage: linkage(declaration.linking),
            visibility: declaration.visibility,
            is_equivalent: matches!(declaration.linking, Linking::Weak { is_equivalent: true, .. }),
            is_discardable: matches!(declaration.linking, Linking::Weak { is_discardable: true, .. }),
            is_copy: declaration.linking == Linking::Copy,
            is_retained: false,
            section,
            refusal: refusal.map(|what| Error::unsupported(source, what)),
            source,
        };
        Ok(Meaning::Symbol(self.add_symbol(id, data)))
    }

    fn add_symbol(&mut self, origin: GlobalId, data: SymbolData) -> Symbol {
        self.globals.origins.push(origin);
        self.module.symbols.push(data)
    }

    fn lay_out(&mut self, variable: Variable, declaration: Declaration) -> Result<Global> {
        let is_opaque = variable.initializer.is_none() && self.types[variable.ty].class == Class::Nothing;
        let layout = if is_opaque { Default::default() } else { self.types.layout(variable.ty)? };
        let space = self.types.space(declaration.pointer).unwrap_or(Space::Flat);
        // An optimizer takes this much for granted of a definition that states no alignment.
        let usual_align_log2 = match layout.bytes {
            _ if variable.initializer.is_none() || space == Space::Local => layout.align_log2,
            ..=16 => layout.preferred_align_log2,
            _ => layout.preferred_align_log2.max(4),
        };
        Ok(Global {
            space,
            bytes: layout.bytes,
            align_log2: variable.align_log2.unwrap_or(usual_align_log2),
            is_constant: variable.is_constant,
            is_barrier: space == Space::Local && self.types.holds_barriers(variable.ty),
            ..Global::default()
        })
    }

    fn entity_of(&self, symbol: Symbol) -> Option<Entity> {
        Some(self.globals[self.globals.origins[symbol.index()]].declaration?.entity)
    }

    /// Fills in the contents of a symbol that is a variable with an initializer. No body may be open.
    pub fn initialize_symbol(&mut self, symbol: Symbol) -> Result<()> {
        let Some(Entity::Variable(Variable { ty, initializer: Some(value), .. })) = self.entity_of(symbol) else {
            return Ok(());
        };
        self.leave_body();
        self.body.builder.source = self.module.symbols[symbol].source;
        let mut kind = std::mem::take(&mut self.module.symbols[symbol].kind);
        let SymbolKind::Global(global) = &mut kind else { unreachable!("a variable's symbol is a global") };
        let outcome = self.initialize(global, ty, value);
        self.module.symbols[symbol].kind = kind;
        outcome.or_else(|error| self.refuse(symbol, error))
    }

    fn leave_body(&mut self) {
        if !self.body.is_scratch {
            self.body = Body::new();
        }
    }

    /// Keeps an error for when the program needs a symbol, unless the input is invalid.
    fn refuse(&mut self, symbol: Symbol, error: Box<Error>) -> Result<()> {
        let error = self.placed(error);
        match self.module.symbols.get_mut(symbol) {
            Some(data) if error.is_unsupported => _ = data.refusal.get_or_insert(error),
            _ => return Err(error),
        }
        Ok(())
    }

    /// The reader's number for the body of a symbol that is a function with one.
    pub fn body_of(&self, symbol: Symbol) -> Option<usize> {
        match self.entity_of(symbol)? {
            Entity::Function(_, body) if self.module.symbols[symbol].is_defined => Some(body as usize),
            _ => None,
        }
    }

    /// Adds what came of reading the body of a function.
    pub fn add_function(&mut self, id: GlobalId, outcome: Result<Function>) -> Result<()> {
        match (outcome, self.globals[id].meaning) {
            (Ok(func), _) => self.module.functions.push(func),
            (Err(error), Meaning::Symbol(symbol)) => self.refuse(symbol, error)?,
            (Err(error), _) => return Err(error),
        }
        Ok(())
    }

    /// A symbol for a call of an intrinsic that cannot be compiled.
    pub(super) fn refused_symbol(&mut self, intrinsic: GlobalId, error: Box<Error>) -> Symbol {
        let own = String::from_utf8_lossy(self.globals.name(intrinsic));
        let name = format!("{own}{}{}", SymbolData::UNSUPPORTED, self.module.symbols.len());
        let source = self.body.builder.source;
        let refusal = Some(place(error, source));
        self.add_symbol(
            intrinsic,
            SymbolData { name, linkage: Linkage::Internal, refusal, source, ..SymbolData::default() },
        )
    }

    /// The symbol with a name that the intrinsic `user` gives. The module need not declare it.
    pub(super) fn linker_symbol(&mut self, user: GlobalId, name: &str) -> Result<Symbol> {
        self.budget.spend(self.module.symbols.len())?;
        if let Some((symbol, _)) = self.module.symbols.iter().find(|(_, data)| data.name == name) {
            return Ok(symbol);
        }
        let name = symbol_name(name.as_bytes(), 0)?;
        let kind = SymbolKind::Global(Global::default());
        Ok(self.add_symbol(user, SymbolData { name, kind, source: self.body.builder.source, ..SymbolData::default() }))
    }

    /// Marks the symbols in a list such as `llvm.used`.
    fn retain(&mut self, list: ConstantId) -> Result<()> {
        let (_, Constant::List(members)) = self.constants.get(list)? else { return Ok(()) };
        for index in members.range() {
            let mut member = self.constants.get(self.constants.operands[index])?.1;
            if let Constant::Expression(Operator::Cast(_), operands) = member
                && let Some(&pointer) = self.constants.operands[operands.range()].first()
            {
                member = self.constants.get(pointer)?.1;
            }
            if let Constant::Global(id) = member
                && let Meaning::Symbol(symbol) = self.meaning(id)?
            {
                self.module.symbols[symbol].is_retained = true;
            }
        }
        Ok(())
    }

    /// Makes a pointer in a section of its priority for each member of `llvm.global_ctors` or `llvm.global_dtors`.
    fn add_table_entries(&mut self, id: GlobalId, table: &str, list: ConstantId) -> Result<()> {
        const USUAL_PRIORITY: u64 = 65535;
        self.leave_body();
        self.body.builder.source = self.globals[id].source;
        let (_, Constant::List(members)) = self.constants.get(list)? else { return Ok(()) };
        for index in members.range() {
            let (_, Constant::List(fields)) = self.constants.get(self.constants.operands[index])? else { continue };
            let [priority, function, ..] = self.constants.operands[fields.range()] else { continue };
            let priority = if let Constant::Bits(bits) = self.constants.get(priority)?.1 { bits } else { 0 };
            let function = self.constant_within(function, 0)?;
            let is_pointer = self.types.space(function.ty).is_some();
            let Some(ValueDef::Address(symbol, offset)) =
                is_pointer.then(|| self.body.builder.func.def(function.value()))
            else {
                continue;
            };
            let pointers = vec![(0, symbol, offset.into())];
            let global = Global {
                space: Space::Global,
                bytes: 8,
                align_log2: 3,
                is_constant: false,
                is_barrier: false,
                contents: Some(Vec::new()),
                pointers,
            };
            let data = SymbolData {
                name: format!(".L{table}.{}", self.module.symbols.len()),
                kind: SymbolKind::Global(global),
                is_defined: true,
                linkage: Linkage::Internal,
                is_retained: true,
                section: if priority == USUAL_PRIORITY { table.into() } else { format!("{table}.{priority}") },
                source: self.globals[id].source,
                ..SymbolData::default()
            };
            self.add_symbol(id, data);
        }
        Ok(())
    }

    /// The globals that are declared here, and that another module must define.
    pub fn imports(&self) -> impl Iterator<Item = GlobalId> {
        self.globals.declared.iter().copied().filter(|&id| {
            self.globals[id].declaration.is_some_and(|declaration| match declaration.entity {
                _ if declaration.linking != Linking::External => declaration.linking == Linking::Copy,
                Entity::Variable(variable) => variable.initializer.is_none(),
                Entity::Function(..) => self.globals.header(id).is_some_and(|header| !header.has_body),
                Entity::Alias(_) => false,
            })
        })
    }

    /// The globals that are defined here for other modules.
    pub fn exports(&self) -> impl Iterator<Item = GlobalId> {
        self.globals.declared.iter().copied().filter(|&id| {
            self.globals[id].declaration.is_some_and(|declaration| match declaration.entity {
                _ if matches!(declaration.linking, Linking::Internal | Linking::List) => false,
                Entity::Variable(variable) => variable.initializer.is_some(),
                Entity::Function(..) => self.globals.header(id).is_some_and(|header| header.has_body),
                Entity::Alias(_) => true,
            })
        })
    }

    /// The symbol that a global stands for, and how far into it that points. No body may be open.
    pub fn target_of(&mut self, id: GlobalId) -> Result<(Symbol, i32)> {
        self.leave_body();
        self.body.builder.source = self.globals[id].source;
        let target = self.global_address(id, 0)?.value();
        match self.body.builder.func.def(target) {
            ValueDef::Address(symbol, offset) => Ok((symbol, offset)),
            _ => unsupported("an alias of something other than a global"),
        }
    }

    /// Uses of an alias go straight to its target, so only other modules need its name.
    fn export_alias(&mut self, id: GlobalId) -> Result<()> {
        let (symbol, offset) = self.target_of(id)?;
        if let Some(Declaration { linking: linking @ (Linking::External | Linking::Weak { .. }), visibility, .. }) =
            self.globals[id].declaration
        {
            let name = symbol_name(self.globals.name(id), self.module.symbols.len() + self.module.aliases.len())?;
            self.module.aliases.push(Alias { name, symbol, offset, linkage: linkage(linking), visibility });
        }
        Ok(())
    }

    /// The address of a global, as a value of the current function.
    pub(super) fn global_address(&mut self, id: GlobalId, depth: u32) -> Result<Typed> {
        match (self.meaning(id)?, self.globals[id].declaration) {
            (Meaning::Alias(target), _) => self.constant_within(target, depth),
            (Meaning::Symbol(symbol), Some(Declaration { pointer, .. })) => {
                Ok(Typed::single(pointer, self.body.builder.func.address(self.types[pointer].mir, symbol, 0)))
            }
            (Meaning::Unknown, _) => invalid(format!("the global {} is not defined", quoted(self.globals.name(id)))),
            _ => invalid(format!("{} has no address", quoted(self.globals.name(id)))),
        }
    }
}

/// The section for the members of a list of constructors or of destructors.
fn table_of(name: &[u8]) -> Option<&'static str> {
    match name {
        b"llvm.global_ctors" => Some(".init_array"),
        b"llvm.global_dtors" => Some(".fini_array"),
        _ => None,
    }
}

fn is_list_of_used(name: &[u8]) -> bool {
    matches!(name, b"llvm.used" | b"llvm.compiler.used")
}

fn linkage(linking: Linking) -> Linkage {
    match linking {
        Linking::Internal => Linkage::Internal,
        Linking::Weak { .. } => Linkage::Weak,
        Linking::External | Linking::Copy | Linking::List => Linkage::External,
    }
}

/// The name in the object file of the global with this name in IR, and this place among the symbols.
fn symbol_name(name: &[u8], place: usize) -> Result<String> {
    // A first byte of 1 asks for the rest as it is.
    match str::from_utf8(name.strip_prefix(b"\x01").unwrap_or(name)) {
        Ok("") => Ok(format!("__unnamed_{}", place + 1)),
        Ok(name) if !name.contains('\0') => Ok(name.to_owned()),
        _ => unsupported(format_args!("the name {}, which has a zero byte or is not UTF-8", quoted(name))),
    }
}
