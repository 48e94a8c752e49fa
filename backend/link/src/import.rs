//! Takes from libraries what a module uses and lacks, and what that needs in its turn.
//!
//! As with clang's `-mlink-builtin-bitcode`, what is taken becomes internal, and is compiled as its callers are.

use gcn_mir::{Attributes, Denormals, Function, Linkage, Module, Result, Symbol, SymbolData, Visibility};
use rustc_hash::FxHashMap;

use crate::names::{self, Target};
use crate::{File, Library};

/// Resolves the undefined symbols of a module. Each name goes to the first library that defines it.
pub fn import(module: &mut Module, libraries: &[Library], files: &[File<'_>]) -> Result<()> {
    let shared = module.symbols.iter().filter(|(_, data)| data.linkage != Linkage::Internal);
    let aliases = module.aliases.iter().map(|alias| (alias.name.clone(), (alias.symbol, alias.offset)));
    let mut importer = Importer {
        names: shared.map(|(symbol, data)| (data.name.clone(), (symbol, 0))).chain(aliases).collect(),
        taken: FxHashMap::default(),
        pending: Vec::new(),
        model: Model::of(module),
        module,
        libraries,
        files,
    };
    let mut targets = cranelift_entity::SecondaryMap::new();
    for symbol in importer.module.symbols.keys() {
        let data = &importer.module.symbols[symbol];
        let lacks_definition = !data.is_defined && data.linkage != Linkage::Internal;
        let found = if lacks_definition { importer.search(&data.clone())? } else { None };
        targets[symbol] = found.or(Some((symbol, 0)));
    }
    names::redirect(importer.module, &targets);
    while let Some((library, own, symbol)) = importer.pending.pop() {
        importer.define(library, own, symbol)?;
    }
    // The declarations that were resolved are no longer used, and their names are free.
    for (symbol, _) in targets.iter().filter(|(symbol, target)| **target != Some((*symbol, 0))) {
        module.symbols[symbol] = SymbolData::default();
    }
    names::make_unique(module);
    Ok(())
}

/// How the module's own functions are compiled.
struct Model {
    first: Attributes,
    /// The modes of `float` and of the other types, where all functions agree.
    denormals: [Option<Denormals>; 2],
}

impl Model {
    fn of(module: &Module) -> Self {
        let first = module.functions.first().map(|func| func.attributes.clone()).unwrap_or_default();
        let common = |mode: fn(&Attributes) -> Denormals| {
            module.functions.iter().all(|func| mode(&func.attributes) == mode(&first)).then(|| mode(&first))
        };
        Self { denormals: [common(|it| it.denormals_f32), common(|it| it.denormals_f16_f64)], first }
    }

    fn apply(&self, attributes: &mut Attributes) {
        attributes.cpu.clone_from(&self.first.cpu);
        attributes.features.clone_from(&self.first.features);
        for (own, common) in
            [&mut attributes.denormals_f32, &mut attributes.denormals_f16_f64].into_iter().zip(self.denormals)
        {
            *own = common.unwrap_or(*own);
        }
    }
}

struct Importer<'a> {
    module: &'a mut Module,
    libraries: &'a [Library],
    files: &'a [File<'a>],
    model: Model,
    /// What each name that is not internal to a file stands for.
    names: FxHashMap<String, Target>,
    /// The module's symbol for each one of a library that has been taken.
    taken: FxHashMap<(usize, Symbol), Symbol>,
    /// Those that still lack their definitions.
    pending: Vec<(usize, Symbol, Symbol)>,
}

impl Importer<'_> {
    /// Takes the definition for a declaration, if a library has one.
    fn search(&mut self, wanted: &SymbolData) -> Result<Option<Target>> {
        for (index, (library, file)) in self.libraries.iter().zip(self.files).enumerate() {
            let found = library.with_reader(|reader| {
                let Some((own, offset)) = reader.find(&wanted.name).map_err(|error| file.shift(error))? else {
                    return Ok(None);
                };
                names::check_kinds(wanted, reader.declaration(own), file.name).map(|()| Some((own, offset)))
            });
            if let Some((own, offset)) = found? {
                let target = (self.take(index, own), offset);
                self.names.insert(wanted.name.clone(), target);
                return Ok(Some(target));
            }
        }
        Ok(None)
    }

    fn take(&mut self, library: usize, own: Symbol) -> Symbol {
        *self.taken.entry((library, own)).or_insert_with(|| {
            let symbol = self.module.symbols.push(SymbolData::default());
            self.pending.push((library, own, symbol));
            symbol
        })
    }

    /// What a symbol that a library's definition mentions stands for.
    fn resolve(&mut self, library: usize, own: Symbol) -> Result<Target> {
        let data = self.libraries[library].with_reader(|reader| {
            let data = reader.declaration(own);
            (data.linkage != Linkage::Internal).then(|| data.clone())
        });
        let Some(data) = data.map(|data| self.files[library].shift_symbol(data)) else {
            return Ok((self.take(library, own), 0));
        };
        if let Some(&target) = self.names.get(&data.name) {
            return Ok(target);
        }
        if let Some(target) = self.search(&data)? {
            return Ok(target);
        }
        let name = data.name.clone();
        let target = (self.module.symbols.push(data), 0);
        self.names.insert(name, target);
        Ok(target)
    }

    fn define(&mut self, library: usize, own: Symbol, symbol: Symbol) -> Result<()> {
        let file = self.files[library];
        let read = |reader: &mut gcn_reader::Library<'_>| -> Result<(SymbolData, Option<Function>)> {
            reader.definition(own).map(|(data, func)| (data.clone(), func.cloned()))
        };
        let (data, func) = self.libraries[library].with_reader(read).map_err(|error| file.shift(error))?;
        let mut data = SymbolData {
            linkage: Linkage::Internal,
            visibility: Visibility::Default,
            is_copy: false,
            ..file.shift_symbol(data)
        };

        // In the order of their uses, which is the same whatever the library has read before.
        let mut mentioned: Vec<Symbol> = data.pointees().collect();
        if let Some(func) = &func {
            func.visit_used_symbols(|symbol| mentioned.push(symbol));
        }
        let mut targets = FxHashMap::default();
        for own in mentioned {
            if let std::collections::hash_map::Entry::Vacant(entry) = targets.entry(own) {
                entry.insert(self.resolve(library, own)?);
            }
        }

        names::map_pointers(&mut data, |own| targets[&own]);
        // A library numbers what has no name in the order in which it is asked for.
        if data.name.starts_with("__unnamed_") {
            data.name = format!("__unnamed_{}", symbol.index() + 1);
        }
        self.module.symbols[symbol] = data;
        if let Some(mut func) = func {
            func.symbol = symbol;
            func.map_symbols(|own| targets.get(&own).copied());
            func.shift_sources(file.start);
            self.model.apply(&mut func.attributes);
            self.module.functions.push(func);
        }
        Ok(())
    }
}
