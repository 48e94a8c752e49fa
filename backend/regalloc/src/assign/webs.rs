//! Webs: the atoms that phis and tied operands connect. They cost no copy if they all get one register.

use std::cmp::Reverse;

use crate::atoms::{Atom, Atoms};

pub struct Webs {
    /// The atom that stands for each one's web. Empty if nothing flows.
    roots: Vec<u32>,
    /// The rest is by root. The member with the largest group.
    widest: Vec<Atom>,
    /// The unit that its members should get.
    hints: Vec<Option<u16>>,
}

impl Webs {
    pub fn new(atoms: &Atoms) -> Self {
        let count = if atoms.phi_flows.is_empty() && atoms.tied_flows.is_empty() { 0 } else { atoms.data.len() };
        let mut webs = Self {
            roots: (0..count as u32).collect(),
            widest: (0..count as u32).map(Atom).collect(),
            hints: vec![None; count],
        };
        if count == 0 {
            return webs;
        }
        for &(from, to) in &atoms.tied_flows {
            let from = webs.find(from);
            let to = webs.find(to);
            webs.roots[from] = to as u32;
        }
        // Two phis of one block are live together, so their webs stay apart.
        let mut has_phi_in = vec![None; count];
        let block_of = |flow: &(Atom, Atom)| Some(atoms[flow.1].block);
        for flows in atoms.phi_flows.chunk_by(|a, b| block_of(a) == block_of(b)) {
            for flow in flows.iter() {
                has_phi_in[webs.find(flow.1)] = block_of(flow);
            }
            for flow in flows {
                let from = webs.find(flow.0);
                let to = webs.find(flow.1);
                if has_phi_in[from] != block_of(flow) {
                    webs.roots[from] = to as u32;
                }
            }
        }
        let width = |atom: Atom| atoms.groups[atoms[atom].group as usize].units;
        for atom in atoms.tied_flows.iter().chain(&atoms.phi_flows).flat_map(|&(from, to)| [from, to]) {
            let root = webs.find(atom);
            webs.roots[atom.index()] = root as u32;
            // Of equals, the root counts first, and then the earliest.
            let rank = |atom: Atom| (width(atom), atom.index() == root, Reverse(atom));
            webs.widest[root] = std::cmp::max_by_key(atom, webs.widest[root], |&atom| rank(atom));
        }
        webs
    }

    fn find(&mut self, atom: Atom) -> usize {
        let mut at = atom.index();
        while self.roots[at] as usize != at {
            self.roots[at] = self.roots[self.roots[at] as usize];
            at = self.roots[at] as usize;
        }
        at
    }

    #[inline]
    pub fn widest(&self, atom: Atom) -> Atom {
        self.roots.get(atom.index()).map_or(atom, |&root| self.widest[root as usize])
    }

    #[inline]
    pub fn hint(&self, atom: Atom) -> Option<u16> {
        self.hints[*self.roots.get(atom.index())? as usize]
    }

    /// Unless it `is_final`, an earlier hint stands.
    #[inline]
    pub fn set_hint(&mut self, atom: Atom, unit: u16, is_final: bool) {
        if let Some(hint) = self.roots.get(atom.index()).map(|&root| &mut self.hints[root as usize]) {
            *hint = hint.filter(|_| !is_final).or(Some(unit));
        }
    }
}
