//! Puts off the next value of a loop's phi until the current one has been read, so that the two share a register.

use gcn_mir::Table;

use super::block::{Body, Link};
use super::pressure::on_demand;
use crate::atoms::{Atom, Atoms, is_renaming};

/// The last node that reads each phi of a loop, in the body at hand.
pub struct LastReaders(Table<Atom, Option<u32>>);

impl LastReaders {
    pub fn new(atoms: &Atoms) -> Self {
        Self(Table::new(if atoms.phi_flows.is_empty() { 0 } else { atoms.data.len() }, None))
    }

    /// Gives a better order if there is one, in which the terminator's condition is last.
    pub fn delay_steps(
        &mut self,
        body: &mut Body<'_>,
        atoms: &Atoms,
        order: &[u32],
        is_in_loop: bool,
    ) -> Option<Vec<u32>> {
        let replaced = |atom: Atom| Some(atoms[atom].successor).filter(|&phi| phi < atom);
        let is_plain = |node: u32| {
            let node = &body.nodes[node as usize];
            !node.is_load && !node.is_matrix && node.orders == 0
        };
        let step = |&node: &u32| {
            let phi = body.writes(node).iter().find_map(|&touch| replaced(body.atom(touch)))?;
            is_plain(node).then_some((node, phi))
        };
        let steps: Vec<(u32, Atom)> =
            if self.0.is_empty() || !is_in_loop { Vec::new() } else { order.iter().filter_map(step).collect() };
        let is_misplaced = body.outline.condition.is_some_and(|condition| {
            let later = order.iter().rev().take_while(|&&node| node != condition);
            later.into_iter().any(|&node| !body.nodes[node as usize].scc.is_empty())
        });
        if steps.is_empty() && !is_misplaced {
            return None;
        }

        let mut is_late = vec![false; order.len()];
        if !steps.is_empty() {
            let mut places = vec![0; order.len()];
            for step in steps.iter() {
                self.0[step.1] = None;
            }
            for (place, &node) in order.iter().enumerate() {
                places[node as usize] = place;
                for &touch in body.reads(node).iter() {
                    self.0[body.atom(touch)] = Some(node);
                }
            }
            for (node, phi) in steps {
                let Some(reader) = self.0[phi].filter(|&reader| reader != node) else { continue };
                is_late[node as usize] = places[reader as usize] > places[node as usize];
                let after = &mut body.nodes[node as usize].after;
                *after = if *after == Link::NONE { Link::to(reader) } else { *after };
            }
        }
        if !is_misplaced && !is_late.contains(&true) {
            return None;
        }
        let is_eager = |node: u32| {
            !is_late[node as usize]
                && !is_renaming(body.nodes[node as usize].opcode)
                && Some(node) != body.outline.condition
        };
        let mut order =
            on_demand(body, order.iter().copied(), |node| is_eager(node) || body.nodes[node as usize].is_load);
        let is_last_fit = |&condition: &u32| {
            order.iter().all(|&node| !body.sources(node).contains(&condition))
                && body.nodes[condition as usize].orders == 0
        };
        if let Some(condition) = body.outline.condition.filter(is_last_fit) {
            order.retain(|&node| node != condition);
            order.push(condition);
        }
        Some(order)
    }
}
