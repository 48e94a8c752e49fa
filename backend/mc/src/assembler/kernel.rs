//! The directives of the HSA ABI: the target, kernel descriptors and metadata.

use std::ops::Range;

use super::cursor::Cursor;
use super::diagnostic::{Fault, Result};
use super::expression::Expression;
use super::source::Span;
use super::{Deferred, Frame, State};
use crate::descriptor::{Descriptor, DescriptorField, Directives};
use crate::metadata::{Metadata, Node};
use crate::object::{
    Binding, CodeObjectVersion, DESCRIPTOR_SUFFIX, Relocation, SectionId, SymbolId, SymbolKind, Visibility, target_id,
};

/// An `.amdhsa_kernel` block. Its values are evaluated at the end, since they may count the registers of later functions.
pub(super) struct KernelBlock {
    /// The name in `.amdhsa_kernel`.
    pub span: Span,
    /// The kernel's symbol, unless the name is bad.
    entry: Option<SymbolId>,
    values: Vec<(DescriptorField, Expression, Span)>,
    /// Whether a line of it was refused, so that a missing directive need not be reported too.
    has_errors: bool,
}

impl State<'_> {
    pub(super) fn check_target(&mut self, cursor: &mut Cursor) -> Result {
        let start = cursor.offset();
        let stated = cursor.text()?;
        let actual = target_id(self.options.target);
        if crate::object::processor_of_id(&stated) == crate::object::processor_of_id(&actual) {
            self.object.system = gcn_isa::System::of_triple(&stated).unwrap_or_default();
            return Ok(());
        }
        let fault = Fault::new(cursor.since(start), format!("the file is for {stated}, but the target is {actual}"));
        Err(fault.with_help("choose the file's processor with --mcpu, and its xnack and sramecc with --mattr"))
    }

    pub(super) fn set_version(&mut self, cursor: &mut Cursor) -> Result {
        let start = cursor.offset();
        let number = self.number(cursor)?;
        let version = u32::try_from(number).ok().and_then(CodeObjectVersion::from_number);
        let unknown = || Fault::new(cursor.since(start), "the code object version must be 4, 5 or 6");
        let version = version.ok_or_else(unknown)?;
        version.check_for(self.options.target).map_err(|problem| Fault::new(cursor.since(start), problem))?;
        self.object.version = version;
        Ok(())
    }

    pub(super) fn begin_kernel(&mut self, cursor: &mut Cursor) -> Result {
        let start = cursor.offset();
        let name = cursor.name();
        let entry = name.as_ref().ok().map(|name| self.symbols.named(name));
        let span = self.span(cursor.since(start));
        self.kernel = Some(KernelBlock { span, entry, values: Vec::new(), has_errors: false });
        name.map(drop)
    }

    /// Handles a statement inside `.amdhsa_kernel`.
    pub(super) fn in_kernel(
        &mut self,
        mut block: KernelBlock,
        name: &str,
        range: Range<usize>,
        cursor: &mut Cursor,
    ) -> Result {
        if name == ".end_amdhsa_kernel" {
            return self.end_kernel(block, range).and_then(|()| cursor.expect_end());
        }
        let read = self.kernel_value(&mut block, name, range, cursor);
        block.has_errors |= read.is_err();
        self.kernel = Some(block);
        read
    }

    fn kernel_value(
        &mut self,
        block: &mut KernelBlock,
        name: &str,
        range: Range<usize>,
        cursor: &mut Cursor,
    ) -> Result {
        let target = self.options.target;
        let named = DescriptorField::ALL.into_iter().filter(|field| field.directive() == Some(name));
        let field = match named.max_by_key(|field| field.exists_on(target)) {
            None => return Err(Fault::new(range, "expected a directive of a descriptor, or `.end_amdhsa_kernel`")),
            Some(field) if !field.exists_on(target) => {
                return Err(Fault::new(range, format!("`{name}` is not for {}", target.processor().name)));
            }
            Some(field) if block.values.iter().any(|value| value.0 == field) => {
                return Err(Fault::new(range, format!("`{name}` is given twice")));
            }
            Some(field) => field,
        };
        let (value, span) = self.spanned_expression(cursor)?;
        block.values.push((field, value, span));
        cursor.expect_end()
    }

    fn end_kernel(&mut self, block: KernelBlock, range: Range<usize>) -> Result {
        let Some(entry) = block.entry else { return Ok(()) };
        let symbol = self.define_label(&format!("{}{DESCRIPTOR_SUFFIX}", self.symbols[entry].name), range.clone())?;
        let section = self.section;
        let offset = self.reserve(Descriptor::SIZE, range)?;
        self.object[section].relocations.push(Relocation::of_entry(offset, entry));

        let binding = self.symbols[entry].binding;
        let visibility = self.symbols[entry].visibility;
        // A kernel that has no label yet is taken to be another object's.
        let is_foreign = binding == Binding::Local && !self.symbols.is_defined(entry);
        let binding = if is_foreign { Binding::Global } else { binding };
        let symbol = &mut self.symbols[symbol];
        (symbol.binding, symbol.visibility) = (binding, visibility);
        (symbol.kind, symbol.size) = (SymbolKind::Data, Descriptor::SIZE as u64);
        if visibility == Visibility::Default {
            self.symbols[entry].visibility = Visibility::Protected;
        }
        self.deferred.push((block.span.clone(), Deferred::Kernel(section, offset, block)));
        Ok(())
    }

    /// Evaluates a block, and fills in its descriptor.
    pub(super) fn finish_kernel(&mut self, section: SectionId, offset: u64, mut block: KernelBlock) -> Result {
        let mut directives = Directives::default();
        for (field, expression, span) in &block.values {
            self.source = span.source;
            match self.evaluate_in(expression, 0..=field.max_value().into(), span.range.clone()) {
                Ok(value) => directives.set(*field, value as u32),
                Err(fault) => {
                    self.report(*fault);
                    block.has_errors = true;
                }
            }
        }
        if block.has_errors {
            return Ok(());
        }
        let descriptor = directives.build(self.options.target).map_err(|error| {
            let span = block.values.iter().find(|value| value.0 == error.field).map_or(&block.span, |value| &value.2);
            self.source = span.source;
            Fault::new(span.range.clone(), error.to_string())
        })?;
        self.object[section].data[offset as usize..][..Descriptor::SIZE].copy_from_slice(descriptor.as_bytes());
        match block.entry.filter(|&entry| self.options.self_contained && !self.symbols.is_defined(entry)) {
            Some(entry) => {
                self.source = block.span.source;
                Err(Fault::new(block.span.range, format!("the kernel `{}` has no label", self.symbols[entry].name)))
            }
            None => Ok(()),
        }
    }

    /// Reads the YAML that follows `.amdgpu_metadata`, which lies at `range`.
    pub(super) fn metadata(&mut self, range: Range<usize>, frame: &mut Frame) -> Result {
        let statements = &mut frame.statements;
        let mut yaml = String::new();
        let mut line_starts = Vec::new();
        let mut has_end = false;
        for line in statements.text[statements.position..].split_inclusive('\n') {
            line_starts.push(statements.position);
            statements.position += line.len();
            has_end = Cursor::new(line, 0).word() == ".end_amdgpu_metadata";
            if has_end {
                break;
            }
            yaml.extend([without_comment(line).trim_ascii_end(), "\n"]);
        }
        if !has_end {
            return Err(Fault::new(range, "this has no `.end_amdgpu_metadata`"));
        }
        let document = Node::from_yaml(&yaml).and_then(|document| Metadata::from_document(&document).map(|_| document));
        let document = document.map_err(|error| {
            let place = error.place.and_then(|(line, column)| {
                let start = *line_starts.get(line)?;
                Some(start + statements.text[start..].char_indices().nth(column)?.0)
            });
            Fault::new(place.map_or(range.clone(), |start| start..start + 1), error.message)
        })?;
        match &mut self.metadata {
            Some(first) => first.append_kernels(document),
            None => self.metadata = Some(document),
        }
        Ok(())
    }
}

/// A line of YAML without the assembly comment at its end.
fn without_comment(line: &str) -> &str {
    let bytes = line.as_bytes();
    let mut at = 0;
    let mut quote = None;
    while let Some(&byte) = bytes.get(at) {
        let starts_word = at == 0 || b" \t[{,'".contains(&bytes[at - 1]);
        match (quote, byte) {
            (None, b';' | b'/') if starts_word && (byte == b';' || bytes[at..].starts_with(b"//")) => {
                return &line[..at];
            }
            (None, b'"' | b'\'') if starts_word => quote = Some(byte),
            (Some(b'"'), b'\\') => at += 1,
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
        at += 1;
    }
    line
}
