//! Parses a function: its properties, its blocks and their edges.
//!
//! A first pass over the body makes its blocks and its values, which may be used before their lines.

use gcn_isa::{Opcode, Target};
use rustc_hash::FxHashMap;

use super::defaults;
use super::lexer::Cursor;
use super::properties::{Property, Record, read_field};
use crate::{Attributes, Block, Error, Function, Inst, Operand, Phase, Result, Symbol, SymbolData, Value};

/// The lists of edges that may follow a label, in the order of [`Listed`].
const EDGE_LISTS: [&str; 4] = ["successors", "predecessors", "wave_successors", "wave_predecessors"];

/// The lists of edges that a block has in the text, each with its offset.
type Listed = [Option<(u32, Vec<Block>)>; 4];

/// The state of the function being parsed.
pub struct FunctionParser<'c, 'a> {
    pub cursor: &'c mut Cursor<'a>,
    pub func: Function,
    pub target: Option<Target>,
    pub values: FxHashMap<&'a str, Value>,
    pub blocks: FxHashMap<&'a str, Block>,
    /// The constants that have elements, by their type and those.
    pub composites: FxHashMap<(gcn_isa::Type, Vec<Value>), Value>,
    listed: Vec<Listed>,
}

/// Whether a token is the name of a block.
pub fn is_label(token: &str) -> bool {
    token.starts_with("bb.")
}

/// Parses what follows the name of a function.
pub fn parse(
    cursor: &mut Cursor,
    symbol: Symbol,
    data: &mut SymbolData,
    is_kernel: bool,
    target: Option<Target>,
) -> Result<Function> {
    let mut func = Function::new(symbol, Attributes { is_kernel, ..Attributes::default() });
    func.source = data.source;
    let mut phase = None;
    cursor.expect("{")?;
    cursor.skip_newlines();
    while cursor.peek_second() == ":" && is_property(cursor.peek()) {
        read_field(cursor, |name, cursor| {
            match name {
                "phase" => phase = Property::read(cursor)?,
                "resources" => func.resources = Property::read(cursor)?,
                _ => return Ok(data.read_field(name, cursor)? || func.attributes.read_field(name, cursor)?),
            }
            Ok(true)
        })?;
        cursor.end_line()?;
    }
    let target = target.or_else(|| Target::new(&func.attributes.cpu, &func.attributes.features).ok());
    let (values, blocks, composites) = Default::default();
    let mut parser = FunctionParser { cursor, func, target, values, blocks, composites, listed: Vec::new() };
    let start = parser.cursor.at;
    parser.declare_names()?;
    parser.cursor.at = start;
    parser.body()?;
    parser.finish(phase)
}

fn is_property(token: &str) -> bool {
    !token.starts_with('%') && !is_label(token) && !EDGE_LISTS.contains(&token) && Opcode::from_name(token).is_none()
}

impl FunctionParser<'_, '_> {
    fn is_at_edge_list(&self) -> Option<usize> {
        EDGE_LISTS.iter().position(|&name| name == self.cursor.peek())
    }

    fn declare_names(&mut self) -> Result<()> {
        if !is_label(self.cursor.peek()) {
            self.blocks.insert("bb.0", self.func.new_block());
        }
        while self.cursor.peek() != "}" {
            let token = self.cursor.peek();
            if is_label(token) {
                if self.blocks.insert(token, self.func.new_block()).is_some() {
                    return self.cursor.fail(format!("`{token}` is defined twice"));
                }
            } else if self.is_at_edge_list().is_none() {
                self.declare_results()?;
            }
            while !self.cursor.is_at_line_end() {
                self.cursor.next();
            }
            self.cursor.skip_newlines();
        }
        self.listed.resize(self.func.block_count(), Listed::default());
        Ok(())
    }

    fn body(&mut self) -> Result<()> {
        let mut block = Block::ENTRY;
        while !self.cursor.eat("}") {
            if is_label(self.cursor.peek()) {
                block = self.label()?;
                self.cursor.expect(":")?;
            } else if let Some(list) = self.is_at_edge_list() {
                self.edge_list(block, list)?;
            } else {
                let (inst, targets) = self.instruction()?;
                self.func[block].insts.push(inst);
                if !targets.is_empty() {
                    self.listed[block.index()][0].get_or_insert((self.func[inst].source, targets));
                }
            }
            self.cursor.end_line()?;
        }
        Ok(())
    }

    /// Takes the name of a block.
    pub fn label(&mut self) -> Result<Block> {
        self.cursor.take("the label of a block of this function", |token| self.blocks.get(token).copied())
    }

    fn edge_list(&mut self, block: Block, list: usize) -> Result<()> {
        let offset = self.cursor.offset();
        let mut blocks = Vec::new();
        self.cursor.next();
        self.cursor.expect(":")?;
        while !self.cursor.is_at_line_end() && (blocks.is_empty() || self.cursor.eat(",")) {
            blocks.push(self.label()?);
        }
        self.listed[block.index()][list] = Some((offset, blocks));
        Ok(())
    }

    fn finish(mut self, phase: Option<Phase>) -> Result<Function> {
        let has_wave_edges = self.listed.iter().any(|listed| listed[2].is_some());
        self.func.phase = phase.unwrap_or_else(|| defaults::phase(&self.func, has_wave_edges));
        let insts: Vec<_> = self.func.all_insts().collect();
        for &inst in &insts {
            if self.func[inst].ty == gcn_isa::Type::VOID {
                self.func[inst].ty = defaults::working_type(&self.func, inst);
            }
        }
        self.connect()?;
        for block in self.func.blocks() {
            for inst in self.func[block].insts.clone() {
                if self.func.opcode(inst) == Opcode::PHI {
                    self.order_phi(block, inst)?;
                }
            }
        }
        Ok(self.func)
    }

    /// Adds the edges of both graphs.
    fn connect(&mut self) -> Result<()> {
        let func = &mut self.func;
        let has_wave = func.phase >= Phase::Structurized;
        for (block, [lanes, _, wave, _]) in func.blocks().zip(&mut self.listed) {
            let succs = lanes.take().map_or_else(|| defaults::successors(func, block), |list| list.1);
            for &succ in succs.iter() {
                func.add_edge(block, succ);
            }
            match wave.take() {
                Some((offset, _)) if !has_wave => {
                    return Err(Error::invalid(offset, "the wave has no graph of its own before structurizing"));
                }
                list if has_wave => {
                    for &succ in list.map_or(succs, |list| list.1).iter() {
                        func.add_wave_edge(block, succ);
                    }
                }
                _ => {}
            }
        }
        for (block, [_, lanes, _, wave]) in func.blocks().zip(&self.listed) {
            let data = &mut func[block];
            for (preds, listed) in [(&mut data.lanes.preds, lanes), (&mut data.wave.preds, wave)] {
                let Some((offset, order)) = listed else { continue };
                let mut sorted = order.clone();
                sorted.sort();
                if preds[..] != sorted {
                    return Err(Error::invalid(*offset, "these are not the blocks that have this one as a successor"));
                }
                *preds = order[..].into();
            }
        }
        Ok(())
    }

    /// Turns a phi's pairs of a source and a block into sources in the order of the predecessors.
    fn order_phi(&mut self, block: Block, phi: Inst) -> Result<()> {
        let func = &mut self.func;
        let pair =
            |pair: &[Operand]| if let [source, Operand::Block(pred)] = *pair { Some((pred, source)) } else { None };
        let mut pairs = func.uses(phi).chunks(2).map(pair).collect::<Option<Vec<_>>>().unwrap_or_default();
        pairs.sort_by_key(|pair| pair.0);
        let mut preds: Vec<_> =
            func.edges(defaults::graph_of_phi(func, phi), block).preds.iter().copied().zip(0..).collect();
        preds.sort();
        if 2 * pairs.len() != func.uses(phi).len()
            || !pairs.iter().map(|pair| pair.0).eq(preds.iter().map(|pred| pred.0))
        {
            return Err(Error::invalid(
                func[phi].source,
                "a phi needs a source and a block for each edge into its block",
            ));
        }
        let mut sources = vec![Operand::Off; preds.len()];
        for ((_, place), (_, source)) in preds.into_iter().zip(pairs) {
            sources[place] = source;
        }
        func.set_uses(phi, sources);
        Ok(())
    }
}
