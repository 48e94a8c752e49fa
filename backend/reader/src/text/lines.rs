//! The syntax of the debug information that says where code is.

use gcn_mir::{Result, SourceFile};

use super::Parser;
use super::cursor::{Cursor, length_until};
use crate::ir::{DebugNode, Position};

impl Parser<'_> {
    /// Takes the node of a `!dbg`, which belongs to what starts at a source offset.
    pub(super) fn debug_attachment(&mut self, source: u32) -> Result<()> {
        if let Some((number, _)) = self.cursor.digits(1) {
            let start = self.cursor;
            let places = &self.nodes;
            let read = |number: u32| {
                let mut cursor = start;
                cursor.jump(places.get(number).filter(|&place| place != 0)? as usize);
                debug_node(cursor)
            };
            self.ir.locate(&read, source, number as u32);
        }
        self.skip_node()
    }
}

/// The fields that matter, of all kinds of node.
#[derive(Default)]
struct Fields {
    line: u32,
    column: u32,
    scope: Option<u32>,
    file: Option<u32>,
    inlined_at: Option<u32>,
    name: String,
    linkage_name: String,
    directory: String,
}

fn debug_node(mut cursor: Cursor<'_>) -> Option<DebugNode> {
    cursor.eat(b'!');
    let kind = cursor.word();
    cursor.advance(kind.len());
    let Fields { line, column, scope, file, inlined_at, name, linkage_name, directory } = fields(cursor)?;
    Some(match kind {
        b"DILocation" => DebugNode::Location(Position { line, column, scope: scope?, inlined_at }),
        b"DILexicalBlock" | b"DILexicalBlockFile" => DebugNode::Block { scope: scope?, file },
        b"DISubprogram" => DebugNode::Subprogram { name, linkage_name, file, line },
        b"DIFile" => DebugNode::File(SourceFile { directory, name }),
        _ => return None,
    })
}

fn fields(mut cursor: Cursor<'_>) -> Option<Fields> {
    let mut fields = Fields::default();
    let mut has_more = cursor.eat(b'(');
    while has_more {
        let key = cursor.word();
        cursor.advance(key.len());
        cursor.expect(b':').ok()?;
        let number = |sigils| cursor.digits(sigils).map(|(number, _)| number as u32);
        let text = || cursor.clone().string().ok().map(|text| String::from_utf8_lossy(&text).into_owned());
        match key {
            b"line" => fields.line = number(0)?,
            b"column" => fields.column = number(0)?,
            b"scope" => fields.scope = number(1),
            b"file" => fields.file = number(1),
            b"inlinedAt" => fields.inlined_at = number(1),
            b"name" | b"filename" => fields.name = text()?,
            b"linkageName" => fields.linkage_name = text()?,
            b"directory" => fields.directory = text()?,
            _ => {}
        }
        skip_value(&mut cursor)?;
        has_more = cursor.eat(b',');
    }
    Some(fields)
}

fn skip_value(cursor: &mut Cursor<'_>) -> Option<()> {
    loop {
        cursor.advance(length_until(cursor.rest(), |byte| matches!(byte, b',' | b')' | b'(' | b'{' | b'"')));
        match cursor.peek() {
            b'"' => _ = cursor.raw_string().ok()?,
            b'(' => cursor.skip_brackets::<b'(', b')'>().ok()?,
            b'{' => cursor.skip_brackets::<b'{', b'}'>().ok()?,
            _ => return Some(()),
        }
    }
}
