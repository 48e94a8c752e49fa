//! The file, and the module's own records.

use std::sync::Arc;

use gcn_mir::Result;

use super::attributes::List;
use super::codes::{self, block};
use super::constants::constant_id;
use super::{Entry, Fields, Reader, Record, lookup};
use crate::error::{invalid, quoted, unsupported};
use crate::ir::{Constant, Convention, Declaration, Entity, GlobalId, Header, Obstacle, Variable};

const VERSION: u64 = 1;
const TRIPLE: u64 = 2;
const DATA_LAYOUT: u64 = 3;
const ASSEMBLY: u64 = 4;
const SECTION_NAME: u64 = 5;
const VARIABLE: u64 = 7;
const FUNCTION: u64 = 8;
const ALIAS: u64 = 14;
const IFUNC: u64 = 18;

/// The version of the format in which names are in a table of their own, and operands are relative.
const KNOWN_VERSION: u64 = 2;

impl Reader<'_> {
    /// Reads the whole file. The names of the module's globals come after it.
    pub(super) fn file(&mut self) -> Result<()> {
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

    fn module(&mut self) -> Result<()> {
        let (mut block, mut record) = (self.stream.enter(block::MODULE)?, Record::default());
        let (mut definitions, mut bodies) = (Vec::new(), Vec::new());
        loop {
            match self.next(&mut block, &mut record)? {
                Entry::End => break,
                Entry::Record => self.module_record(record.code, record.fields(), &mut definitions)?,
                Entry::Block(block::FUNCTION) => {
                    bodies.push(self.stream.position());
                    self.stream.skip_block()?;
                }
                Entry::Block(id) => self.table(id)?,
            }
        }
        if definitions.len() != bodies.len() {
            return invalid("the bitcode does not have one body for each function that it defines");
        }
        self.apply_module_notes()?;
        self.ir.link()?;
        for ((id, attributes), body) in definitions.into_iter().zip(bodies) {
            if self.ir.needs_body(id) {
                self.stream.jump(body);
                self.function_body(id, &attributes).map_err(|mut error| {
                    error.message += &format!(", in the function {}", quoted(self.ir.global_name(id)));
                    error
                })?;
            }
        }
        Ok(())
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

    fn module_record(&mut self, code: u64, mut fields: Fields, definitions: &mut Vec<(GlobalId, List)>) -> Result<()> {
        match code {
            VERSION if fields.next()? != KNOWN_VERSION => return unsupported("this version of the bitcode format"),
            TRIPLE => self.ir.set_triple(&fields.text())?,
            DATA_LAYOUT => self.ir.types.set_data_layout(&fields.text())?,
            ASSEMBLY if !fields.is_empty() => return unsupported("`module asm`"),
            IFUNC => return unsupported("`ifunc`"),
            SECTION_NAME => self.sections.push(fields.text()),
            VARIABLE | FUNCTION | ALIAS => {
                let [start, length] = fields.take()?.map(|field| field as usize);
                let Some(name) = self.strings.get(start..start.saturating_add(length)) else {
                    return invalid("the bitcode is cut short or damaged: the name of a global is missing");
                };
                self.ir.budget.spend(length / 4)?;
                let id = self.ir.new_global(name.to_vec());
                let declaration = match code {
                    VARIABLE => self.variable(fields)?,
                    ALIAS => self.alias(fields)?,
                    _ => self.function_header(fields, |attributes| definitions.push((id, attributes)))?,
                };
                self.ir.constants.push(declaration.pointer, Constant::Global(id));
                self.ir.declare(id, declaration)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn section(&mut self, field: u64) -> Result<Vec<u8>> {
        let Some(index) = field.checked_sub(1) else { return Ok(Vec::new()) };
        let name = lookup(&self.sections, index, "section")?;
        self.ir.budget.spend(name.len() / 4).map(|()| name.clone())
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
            section: Vec::new(),
        })
    }

    /// `define` gets the attributes if the function has a body.
    fn function_header(&mut self, mut fields: Fields, define: impl FnOnce(List)) -> Result<Declaration> {
        let ty = self.ty(&mut fields)?;
        let Some(signature) = self.ir.types.signature(ty).cloned() else {
            return self.ir.types.mismatch("a function type", ty);
        };
        let [convention, is_declaration, linkage, attributes, alignment, section, visibility] = fields.take()?;
        let [collector, _, prologue, _, _, prefix, personality, _, space] =
            [(); 9].map(|()| fields.optional().unwrap_or(0));
        if collector | prologue | prefix | personality != 0 {
            return unsupported("`gc`, `prologue`, `prefix` or `personality` on a function");
        }
        let attributes = self.attributes.list(attributes)?;
        let header = Header {
            signature,
            attributes: attributes.signature.clone(),
            convention: Convention::from_number(convention),
            has_body: is_declaration == 0,
        };
        if header.has_body {
            let mut attributes = attributes.clone();
            attributes.align_log2 = codes::alignment(alignment)?;
            define(attributes);
        }
        Ok(Declaration {
            entity: Entity::Function(Arc::new(header)),
            pointer: self.ir.types.pointer(space)?,
            linking: codes::linking(linkage),
            visibility: codes::visibility(Some(visibility)),
            section: self.section(section)?,
        })
    }
}
