//! Links whole modules, as `llvm-link` does.

use cranelift_entity::SecondaryMap;
use gcn_mir::{Error, Linkage, Module, Result, Symbol, SymbolData, Visibility};
use rustc_hash::FxHashMap;

use crate::File;
use crate::names::{self, Target};

/// How firmly a module claims a name. The firmest claim wins, and of equal ones the first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    WeakUse,
    Use,
    Copy,
    WeakDefinition,
    Definition,
}

impl Claim {
    fn new(is_defined: bool, is_copy: bool, linkage: Linkage) -> Self {
        match (is_defined, linkage) {
            _ if is_copy => Self::Copy,
            (false, Linkage::Weak) => Self::WeakUse,
            (false, _) => Self::Use,
            (true, Linkage::Weak) => Self::WeakDefinition,
            (true, _) => Self::Definition,
        }
    }
}

/// The symbol or the alias that has a name.
#[derive(Clone, Copy)]
struct Owner {
    claim: Claim,
    file: usize,
    target: Target,
    is_alias: bool,
}

/// Links the modules that were read from some files. Their source offsets are still those within each file.
pub fn merge(modules: Vec<Module>, files: &[File<'_>]) -> Result<Module> {
    let mut modules = modules.into_iter().zip(files);
    let Some((mut all, _)) = modules.next() else { return Ok(Module::default()) };
    if files.len() == 1 {
        return Ok(all);
    }
    for (module, file) in modules {
        append(&mut all, module, file)?;
    }
    let targets = resolve(&mut all, files)?;
    let has_won = |symbol: Symbol| targets[symbol].is_some_and(|target| target.0 == symbol);
    all.functions.retain(|func| has_won(func.symbol));
    for (_, loser) in all.symbols.iter_mut().filter(|(symbol, _)| !has_won(*symbol)) {
        *loser = SymbolData::default();
    }
    names::redirect(&mut all, &targets);
    names::make_unique(&mut all);
    Ok(all)
}

/// Puts all of a module after what is there. Names may then occur twice.
fn append(all: &mut Module, mut module: Module, file: &File<'_>) -> Result<()> {
    let first = all.symbols.len();
    let targets = module.symbols.keys().map(|symbol| (symbol, Some((Symbol::at(first + symbol.index()), 0)))).collect();
    names::redirect(&mut module, &targets);
    for (_, data) in module.symbols {
        all.symbols.push(file.shift_symbol(data));
    }
    for mut func in module.functions {
        func.shift_sources(file.start);
        all.functions.push(func);
    }
    all.aliases.append(&mut module.aliases);
    all.lines.append(module.lines, file.start);

    if let (Some(earlier), Some(own)) = (all.code_object_version, module.code_object_version)
        && earlier != own
    {
        let message = format!("this is for code object version {own}, and an earlier input for version {earlier}");
        return Err(Error::invalid(file.start, message));
    }
    if let Some(feature) =
        module.features.iter().find(|own| all.features.iter().any(|it| it != *own && it[1..] == own[1..]))
    {
        return Err(Error::invalid(
            file.start,
            format!("this asks for `{feature}`, and an earlier input for the opposite"),
        ));
    }
    // The code refers to each format by a number that is its own module's.
    if !all.printf_formats.is_empty() && !module.printf_formats.is_empty() {
        return Err(Error::unsupported(file.start, "formats of OpenCL's `printf` in several inputs"));
    }
    all.code_object_version = all.code_object_version.or(module.code_object_version);
    all.system = all.system.or(module.system);
    all.opencl_version = all.opencl_version.or(module.opencl_version);
    all.features.append(&mut module.features);
    all.printf_formats.append(&mut module.printf_formats);
    Ok(())
}

/// What each symbol stands for once each name has one owner. The aliases that lose their names are dropped.
fn resolve(all: &mut Module, files: &[File<'_>]) -> Result<SecondaryMap<Symbol, Option<Target>>> {
    let file_of = |symbol: Symbol| files.partition_point(|file| file.start <= all.symbols[symbol].source) - 1;
    let shared = all.symbols.iter().filter(|(_, data)| data.linkage != Linkage::Internal);
    let symbols = shared.map(|(symbol, data)| {
        (&data.name, Claim::new(data.is_defined, data.is_copy, data.linkage), (symbol, 0), false)
    });
    let aliases =
        all.aliases.iter().map(|it| (&it.name, Claim::new(true, false, it.linkage), (it.symbol, it.offset), true));

    let mut owners: FxHashMap<String, Owner> = FxHashMap::default();
    for (name, claim, target, is_alias) in symbols.chain(aliases) {
        let new = Owner { claim, file: file_of(target.0), target, is_alias };
        let Some(old) = owners.get_mut(name) else {
            owners.insert(name.clone(), new);
            continue;
        };
        if (old.claim, claim) == (Claim::Definition, Claim::Definition) {
            let message = format!("`{name}` is defined in both {} and {}", files[old.file].name, files[new.file].name);
            return Err(Error::invalid(all.symbols[target.0].source, message));
        }
        names::check_kinds(&all.symbols[target.0], &all.symbols[old.target.0], files[old.file].name)?;
        if claim > old.claim {
            *old = new;
        }
    }

    let owner_of = |all: &Module, symbol: Symbol| {
        let data = &all.symbols[symbol];
        owners.get(&data.name).copied().filter(|_| data.linkage != Linkage::Internal)
    };
    let mut targets = SecondaryMap::new();
    for symbol in all.symbols.keys() {
        let owner = owner_of(all, symbol);
        let (mut winner, offset) = owner.map_or((symbol, 0), |owner| owner.target);
        match owner {
            // What an alias points at may have lost its own name.
            Some(Owner { is_alias: true, .. }) => {
                winner = owner_of(all, winner).filter(|it| !it.is_alias).map_or(winner, |it| it.target.0);
            }
            _ if winner != symbol => {
                let loser = std::mem::take(&mut all.symbols[symbol]);
                inherit(&mut all.symbols[winner], &loser);
                all.symbols[symbol] = loser;
            }
            _ => {}
        }
        targets[symbol] = Some((winner, offset));
    }
    all.aliases.retain(|alias| {
        owners.get(&alias.name).is_some_and(|owner| owner.is_alias && owner.target == (alias.symbol, alias.offset))
    });
    Ok(targets)
}

/// Gives the symbol that has won a name the stricter demands of one that has lost.
fn inherit(winner: &mut SymbolData, loser: &SymbolData) {
    if winner.visibility != Visibility::Hidden && loser.visibility != Visibility::Default {
        winner.visibility = loser.visibility;
    }
    winner.is_retained |= loser.is_retained;
    winner.is_discardable &= loser.may_be_dropped();
}
