//! Objects through writing, linking, reading and loading.

use gcn_isa::Target;

use super::{
    Binding, CodeObject, CodeObjectVersion, Image, LinkError, Object, Place, Relocation, RelocationKind, Section,
    SectionId, Symbol, SymbolId, SymbolKind,
};

const TEXT: SectionId = SectionId(0);
const DATA: SectionId = SectionId(1);
const ZEROS: SectionId = SectionId(2);
const MAIN: SymbolId = SymbolId(0);
const COUNTER: SymbolId = SymbolId(1);
const BASE: u64 = 0x7f_0000_0000;

/// Sixteen bytes of code and of data, and a variable in `.bss`.
fn object() -> Object {
    let mut object = Object::new(Target::new("gfx942:xnack-", "").unwrap(), CodeObjectVersion::V5);
    for name in [".text", ".data", ".bss"] {
        let section = object.add_section(Section { alignment: 8, ..Section::named(name) });
        object[section].append_zeros(16);
    }
    let global = Symbol { binding: Binding::Global, size: 8, ..Symbol::default() };
    let main = Symbol { name: "main".into(), kind: SymbolKind::Function, place: Place::In(TEXT, 0), ..global.clone() };
    object.add_symbol(main);
    object.add_symbol(Symbol { name: "zähler".into(), kind: SymbolKind::Data, place: Place::In(ZEROS, 8), ..global });
    object
}

fn relocate(object: &mut Object, section: SectionId, offset: u64, kind: RelocationKind, symbol: SymbolId) {
    object[section].relocations.push(Relocation { offset, kind, symbol, addend: 0 });
}

fn read<const N: usize>(image: &Image, address: u64) -> [u8; N] {
    let segment = image.segments.iter().rfind(|segment| segment.address <= address).unwrap();
    *segment.data[(address - segment.address) as usize..].first_chunk().unwrap()
}

#[test]
fn a_relocatable_file_reads_back() {
    let mut object = object();
    relocate(&mut object, TEXT, 4, RelocationKind::Rel32Lo, COUNTER);
    let file = CodeObject::parse(&object.write_relocatable().unwrap()).unwrap();
    assert!(!file.is_linked());
    assert_eq!((file.object.target, file.object.version), (object.target, CodeObjectVersion::V5));
    assert_eq!(file.object.symbols[1..], object.symbols);
    assert_eq!(file.object[file.object[TEXT].relocations[0].symbol].name, "zähler");
    assert_eq!((file.object[ZEROS].size(), file.object[ZEROS].data.len()), (16, 0));
}

#[test]
fn distances_the_got_and_pointers_all_reach_their_symbol() {
    let mut object = object();
    relocate(&mut object, TEXT, 0, RelocationKind::Rel32Lo, COUNTER);
    relocate(&mut object, TEXT, 4, RelocationKind::GotPcRel32Lo, COUNTER);
    relocate(&mut object, TEXT, 8, RelocationKind::Rel64, SymbolId(2));
    object.add_symbol(Symbol { name: "pointer".into(), place: Place::In(DATA, 8), ..Symbol::default() });
    relocate(&mut object, DATA, 8, RelocationKind::Abs64, COUNTER);
    for file in [object.link().unwrap(), object.write_relocatable().unwrap()] {
        let image = Image::load(&file, BASE).unwrap();
        let main = image.functions[0].0;
        let follow = |field: u64| field.wrapping_add_signed(i32::from_le_bytes(read(&image, field)).into());
        let variables = image.segments.last().unwrap();
        assert_eq!(follow(main), variables.address + variables.size - 8);
        assert_eq!(u64::from_le_bytes(read(&image, follow(main + 4))), follow(main));
        assert_eq!(u64::from_le_bytes(read(&image, follow(main + 8))), follow(main));
        assert_eq!(image.function_at(main + 4), Some(("main", 4)));
    }
}

#[test]
fn an_undefined_symbol_is_named_with_its_user() {
    let mut object = object();
    object[COUNTER].place = Place::Undefined;
    relocate(&mut object, TEXT, 4, RelocationKind::GotPcRel32Lo, COUNTER);
    assert_eq!(object.link(), Err(LinkError::Undefined { symbol: "zähler".into(), user: "main".into() }));
    object[COUNTER].binding = Binding::Weak;
    assert!(object.link().is_ok());
}

#[test]
fn an_address_that_no_loader_could_fill_in_is_refused() {
    for (section, kind) in [(TEXT, RelocationKind::Abs64), (DATA, RelocationKind::Abs32Lo)] {
        let mut object = object();
        relocate(&mut object, section, 0, kind, MAIN);
        assert!(matches!(object.link(), Err(LinkError::Unrelocatable { .. })));
    }
}

#[test]
fn an_object_that_is_too_large_is_refused() {
    let mut object = object();
    object[ZEROS].zeros = u64::MAX - 16;
    assert_eq!((object.link(), object.write_relocatable()), (Err(LinkError::TooLarge), Err(LinkError::TooLarge)));
}

#[test]
fn damage_is_refused_or_harmless() {
    let mut object = object();
    relocate(&mut object, DATA, 8, RelocationKind::Abs64, COUNTER);
    object.add_metadata_note(b"\x82\xaeamdhsa.kernels\x90\xaeamdhsa.version\x92\x01\x02");
    for good in [object.link().unwrap(), object.write_relocatable().unwrap()] {
        assert!(Image::load(&good, BASE).is_ok());
        assert!((0..good.len()).all(|length| Image::load(&good[..length], BASE).is_err()));
        let refused = (0..good.len()).filter(|&at| {
            let mut bad = good.clone();
            bad[at] ^= 0xff;
            Image::load(&bad, BASE).is_err()
        });
        assert!(refused.count() > 100);
    }
}
