//! The file, and the module's own records.

use gcn_mir::Result;

use super::codes::{self, block};
use super::constants::constant_id;
use super::{Entry, Fields, Reader, Record, lookup};
use crate::error::{invalid, unsupported};
use crate::ir::{Constant, Convention, Declaration, Entity, GlobalId, Header, HeaderId, Obstacle, Span, Variable};

const VERSION: u64 = 1;
pub(super) const TRIPLE: u64 = 2;
const DATA_LAYOUT: u64 = 3;
const ASSEMBLY: u64 = 4;
const SECTION_NAME: u64 = 5;
const VARIABLE: u64 = 7;
const FUNCTION: u64 = 8;
const ALIAS: u64 = 14;
const IFUNC: u64 = 18;

/// The version of the format in which names are in a table of their own, and operands are relative.
const KNOWN_VERSION: u64 = 2;

/// A function that has a body, as the first pass leaves it.
#[derive(Clone, Copy)]
pub struct Definition {
    pub id: GlobalId,
    /// The number of its list of attributes.
    pub attributes: u32,
    pub align_log2: Option<u8>,
    /// Where its block starts, in bits.
    pub position: usize,
    /// The length of that block.
    pub bits: usize,
}

/// About the fewest bytes that the name of a global has, on average.
const NAME_BYTES: usize = 20;

impl Reader<'_> {
    /// Reads all but the bodies. The names of the module's globals come after it.
    pub(super) fn file(&mut self) -> Result<Vec<Definition>> {
        let mut module = None;
        while let Some(id) = self.stream.next_outer_block() {
            self.ir.set_source(self.stream.byte_offset());
            match id {
                block::STRINGS => self.records(id, |this, record| {
                    this.strings = record.blob;
                    Ok(())
                })?,
                block::MODULE if module.replace(self.stream.position()).is_some() => {
                    return unsupported("bitcode with several modules");
                }
                _ => self.stream.skip_block()?,
            }
        }
        let Some(module) = module else { return invalid("the bitcode is cut short or damaged: it has no module") };
        self.stream.jump(module);
        self.module()
    }

    fn module(&mut self) -> Result<Vec<Definition>> {
        let expected = self.strings.len() / NAME_BYTES;
        self.ir.reserve_globals(expected, self.strings.len());
        let mut block = self.stream.enter(block::MODULE)?;
        let mut record = Record::default();
        let mut definitions: Vec<Definition> = Vec::with_capacity(expected);
        let mut bodies = 0;
        loop {
            match self.next(&mut block, &mut record)? {
                Entry::End => break,
                Entry::Record => self.module_record(record.code, record.fields(), &mut definitions)?,
                Entry::Block(block::FUNCTION) => {
                    let position = self.stream.position();
                    self.stream.look_ahead();
                    self.stream.skip_block()?;
                    if let Some(definition) = definitions.get_mut(bodies) {
                        definition.position = position;
                        definition.bits = self.stream.position() - position;
                    }
                    bodies += 1;
                }
                Entry::Block(id) => self.table(id)?,
            }
        }
        if definitions.len() != bodies {
            return invalid("the bitcode does not have one body for each function that it defines");
        }
        Ok(definitions)
    }

    fn table(&mut self, id: u64) -> Result<()> {
        match id {
            block::ABBREVIATIONS => self.stream.read_shared_abbreviations(),
            block::TYPES => self.type_table(),
            block::ATTRIBUTE_GROUPS => self.attribute_groups(),
            block::ATTRIBUTE_LISTS => self.attribute_lists(),
            block::CONSTANTS => self.constant_block(),
            block::METADATA_KINDS => self.metadata_kinds(),
            block::METADATA => self.metadata_block(),
            block::BUNDLE_TAGS => self.records(id, |this, record| {
                this.bundles.push(Obstacle::of_bundle(&record.fields().text()));
                Ok(())
            }),
            block::SCOPE_NAMES => self.records(id, |this, record| {
                this.scope_names.push(record.fields().text());
                Ok(())
            }),
            _ => self.stream.skip_block(),
        }
    }

    fn module_record(&mut self, code: u64, mut fields: Fields, definitions: &mut Vec<Definition>) -> Result<()> {
        match code {
            VERSION if fields.next()? != KNOWN_VERSION => return unsupported("this version of the bitcode format"),
            TRIPLE => self.ir.set_triple(&fields.text())?,
            DATA_LAYOUT => self.ir.types.set_data_layout(&fields.text())?,
            ASSEMBLY if !fields.is_empty() => return unsupported("`module asm`"),
            IFUNC => return unsupported("`ifunc`"),
            SECTION_NAME => self.sections.push(self.ir.keep_name(&fields.text())),
            VARIABLE | FUNCTION | ALIAS => {
                let [start, length] = fields.take()?.map(|field| field as usize);
                let Some(name) = self.strings.get(start..start.saturating_add(length)) else {
                    return invalid("the bitcode is cut short or damaged: the name of a global is missing");
                };
                self.ir.budget.spend(length / 4)?;
                let id = self.ir.new_global(name);
                let declaration = match code {
                    VARIABLE => self.variable(fields)?,
                    ALIAS => self.alias(fields)?,
                    _ => self.function_header(id, fields, definitions)?,
                };
                self.ir.constants.push(declaration.pointer, Constant::Global(id));
                self.ir.declare(id, declaration)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn section(&mut self, field: u64) -> Result<Span> {
        field.checked_sub(1).map_or(Ok(Span::default()), |index| lookup(&self.sections, index, "section").copied())
    }

    fn variable(&mut self, mut fields: Fields) -> Result<Declaration> {
        let ty = self.ty(&mut fields)?;
        // `kind` has a bit for `constant`, one that is always set, and then the address space.
        let [kind, initializer, linkage, alignment, section] = fields.take()?;
        let [visibility, thread_local, _, written_by_host] = [(); 4].map(|()| fields.optional());
        let variable = Variable {
            ty,
            initializer: initializer.checked_sub(1).map(constant_id),
            align_log2: codes::alignment(alignment)?,
            is_constant: kind & 1 != 0 && written_by_host.unwrap_or(0) == 0,
            is_thread_local: thread_local.unwrap_or(0) != 0,
        };
        Ok(Declaration {
            entity: Entity::Variable(variable),
            pointer: self.ir.types.pointer(kind >> 2)?,
            linking: codes::linking(linkage),
            visibility: codes::visibility(visibility),
            section: self.section(section)?,
        })
    }

    fn alias(&mut self, mut fields: Fields) -> Result<Declaration> {
        let [_, space, target, linkage] = fields.take()?;
        Ok(Declaration {
            entity: Entity::Alias(constant_id(target)),
            pointer: self.ir.types.pointer(space)?,
            linking: codes::linking(linkage),
            visibility: codes::visibility(fields.optional()),
            section: Span::default(),
        })
    }

    fn header(&mut self, key @ [ty, convention, is_declaration, attributes]: [u64; 4]) -> Result<HeaderId> {
        let ty = *lookup(&self.types, ty, "type")?;
        let Some(signature) = self.ir.types.signature(ty).cloned() else {
            return self.ir.types.mismatch("a function type", ty);
        };
        let header = self.ir.keep_header(Header {
            signature,
            attributes: self.attributes.list(attributes)?.signature.clone(),
            convention: Convention::from_number(convention),
            has_body: is_declaration == 0,
        });
        self.headers.insert(key, header);
        Ok(header)
    }

    /// Adds the function to `definitions` if it has a body.
    fn function_header(
        &mut self,
        id: GlobalId,
        mut fields: Fields,
        definitions: &mut Vec<Definition>,
    ) -> Result<Declaration> {
        let [ty, convention, is_declaration, linkage, attributes, alignment, section, visibility] = fields.take()?;
        let [collector, _, prologue, _, _, prefix, personality, _, space] = fields.take_or_zeros();
        if collector | prologue | prefix | personality != 0 {
            return unsupported("`gc`, `prologue`, `prefix` or `personality` on a function");
        }
        let key = [ty, convention, is_declaration, attributes];
        let header = match self.headers.get(&key) {
            Some(&header) => header,
            None => self.header(key)?,
        };
        let entity = Entity::Function(header, definitions.len() as u32);
        if is_declaration == 0 {
            let align_log2 = codes::alignment(alignment)?;
            definitions.push(Definition { id, attributes: attributes as u32, align_log2, position: 0, bits: 0 });
        }
        Ok(Declaration {
            entity,
            pointer: self.ir.types.pointer(space)?,
            linking: codes::linking(linkage),
            visibility: codes::visibility(Some(visibility)),
            section: self.section(section)?,
        })
    }
}
