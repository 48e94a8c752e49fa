//! Generates the emulator's kernels from the semantics, for `backend/emulator/src/alu/kernel.rs`.
//!
//! A kernel does only the arithmetic of one lane; the emulator's own code does the rest. Instructions that compute the
//! same share one function, which keeps the output small and quick to compile.

use heck::ToUpperCamelCase;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use rustc_hash::FxHashMap;

use super::rust::{Body, rust_type};
use super::{Argument, Described, Expr, Meaning, Semantics, Values};
use crate::Type;

/// The operators in which a signalling NaN wins over a number.
const PROPAGATE_SIGNALLING: [&str; 3] = ["fminnum", "fmaxnum", "fmed3"];

/// The kernels, the enums and limits that they need, and `fn meaning(Opcode)`.
pub fn emit_alu(semantics: &Semantics) -> TokenStream {
    let mut emitter =
        Emitter { semantics, functions: TokenStream::new(), names: FxHashMap::default(), most: Limits::default() };
    let opcodes = semantics.instructions().iter().map(|instruction| format_ident!("{}", instruction.name));
    let meanings: Vec<_> = semantics.instructions().iter().map(|instruction| emitter.meaning(instruction)).collect();
    let controls = semantics.controls.keys().map(|name| control(name));
    let formats = semantics.formats.iter().map(|name| element_format(name));
    let Emitter { functions, most: Limits { values, input_words, output_words }, .. } = emitter;
    quote! {
        /// The most inputs, and the most results, of a scalar kernel.
        pub const MAX_VALUES: usize = #values;
        /// The most words that a vector kernel reads for a lane.
        pub const MAX_INPUT_WORDS: usize = #input_words;
        /// The most words that it writes.
        pub const MAX_OUTPUT_WORDS: usize = #output_words;

        /// The records of class `Control`.
        #[derive(Clone, Copy)]
        pub enum Control { #(#controls),* }

        /// The records of class `ElementFormat`.
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum ElementFormat { #(#formats),* }

        /// What an instruction does, if `defs/` says.
        pub fn meaning(opcode: Opcode) -> Option<&'static Meaning> {
            static MEANINGS: &[(Opcode, Meaning)] = &[#((Opcode::#opcodes, #meanings)),*];
            let found = MEANINGS.binary_search_by_key(&opcode, |entry| entry.0);
            found.ok().map(|index| &MEANINGS[index].1)
        }

        #functions
    }
}

fn control(name: &str) -> Ident {
    format_ident!("{}", name.to_upper_camel_case())
}

fn element_format(name: &str) -> Ident {
    format_ident!("{}", name.strip_prefix("As").unwrap_or(name))
}

#[derive(Default)]
struct Limits {
    values: usize,
    input_words: usize,
    output_words: usize,
}

struct Emitter<'a> {
    semantics: &'a Semantics,
    functions: TokenStream,
    /// The function that has each body.
    names: FxHashMap<String, Ident>,
    most: Limits,
}

impl Emitter<'_> {
    fn meaning(&mut self, instruction: &Described) -> TokenStream {
        match &instruction.meaning {
            Meaning::Routine { name, args } if args.is_empty() => {
                let name = format_ident!("{name}");
                quote!(Meaning::Routine(routines::#name))
            }
            Meaning::Routine { name, args } => {
                let name = format_ident!("{name}");
                let args = args.iter().map(argument);
                quote!(Meaning::Routine(|target, inst| routines::#name(target, inst, #(#args),*)))
            }
            // Floating-point operands need the modes, which only the vector path applies.
            Meaning::Values(values)
                if instruction.is_scalar && !instruction.operands.iter().any(|it| it.1.is_float()) =>
            {
                let kernel = self.scalar_kernel(instruction, values);
                quote!(Meaning::Scalar(#kernel))
            }
            Meaning::Values(Values { results, saturated, .. }) => {
                let plain = self.vector_kernel(instruction, &results.iter().collect::<Vec<_>>(), "");
                let saturated = saturated.as_ref().map_or(quote!(None), |first| {
                    let results: Vec<_> = [first].into_iter().chain(&results[1..]).collect();
                    let kernel = self.vector_kernel(instruction, &results, "_saturated");
                    quote!(Some(#kernel))
                });
                let mut operators = results.iter().flat_map(Expr::nodes).filter_map(Expr::operator);
                let propagates = operators.any(|operator| PROPAGATE_SIGNALLING.contains(&operator));
                quote!(Meaning::Vector(VectorKernels {
                    plain: #plain,
                    saturated: #saturated,
                    propagates_signalling: #propagates,
                }))
            }
        }
    }

    /// The name of the function with this signature and body. The first instruction that needs it names it.
    fn function(&mut self, instruction: &Described, suffix: &str, rest: TokenStream) -> Ident {
        let name = self.names.entry(rest.to_string()).or_insert_with(|| {
            let name = format_ident!("{}{suffix}", instruction.name.to_lowercase());
            self.functions.extend(quote!(fn #name #rest));
            name
        });
        name.clone()
    }

    fn scalar_kernel(&mut self, instruction: &Described, values: &Values) -> TokenStream {
        let mut body = Body::new(&self.semantics.operators, false);
        let results: Vec<_> = values.results.iter().chain(&values.exec).map(|expr| body.value(expr)).collect();
        self.most.values = self.most.values.max(results.len()).max(body.variables.len());
        let loads = body.variables.iter().enumerate().map(|(index, (_, ty, local))| {
            let ty = rust_type(*ty);
            quote!(let #local: #ty = Scalar::of(inputs[#index]);)
        });
        let statements = &body.statements;
        let positions = 0..results.len();
        let rest = quote!((inputs: &[u64; MAX_VALUES]) -> [u64; MAX_VALUES] {
            #(#loads)*
            #statements
            let mut outputs = [0; MAX_VALUES];
            #(outputs[#positions] = #results.bits();)*
            outputs
        });
        let run = self.function(instruction, "", rest);
        let inputs = inputs(instruction, &body);
        quote!(Kernel { inputs: #inputs, run: #run })
    }

    fn vector_kernel(&mut self, instruction: &Described, results: &[&Expr], suffix: &str) -> TokenStream {
        let operators = &self.semantics.operators;
        let mut used = results.iter().flat_map(|expr| expr.nodes()).filter_map(|node| operators.get(node.operator()?));
        let (lane, inputs) = self.lane(instruction, results, false);
        let rest = quote!((inputs: &Inputs<'_>, outputs: &mut Outputs) {
            #[inline(always)]
            fn one(inputs: &Inputs<'_>, outputs: &mut Outputs, lane: usize) { #lane }
            vectorised(inputs, outputs, one, one);
        });
        let nearest = self.function(instruction, suffix, rest);
        let any = if used.any(|operator| operator.rounds) {
            let (lane, _) = self.lane(instruction, results, true);
            let rest = quote!((inputs: &Inputs<'_>, outputs: &mut Outputs) {
                one_by_one(inputs, outputs, |inputs, outputs, lane| { let mode = inputs.mode; #lane });
            });
            self.function(instruction, &format!("{suffix}_directed"), rest)
        } else {
            nearest.clone()
        };
        quote!(Kernel { inputs: #inputs, run: Roundings { nearest: #nearest, any: #any } })
    }

    /// The statements for one lane, and the list of their inputs.
    fn lane(&mut self, instruction: &Described, results: &[&Expr], is_directed: bool) -> (TokenStream, TokenStream) {
        let mut body = Body::new(&self.semantics.operators, is_directed);
        let locals: Vec<_> = results.iter().map(|expr| body.value(expr)).collect();
        let input_words = first_words(body.variables.iter().map(|variable| variable.1), &mut self.most.input_words);
        let output_words = first_words(results.iter().map(|expr| expr.ty), &mut self.most.output_words);
        let loads = body.variables.iter().zip(input_words).map(|((_, ty, local), word)| {
            let ty = rust_type(*ty);
            quote!(let #local: #ty = inputs.get(#word, lane);)
        });
        let statements = &body.statements;
        let unused = body.variables.is_empty().then(|| quote!(let _ = inputs;));
        (
            quote!(#unused #(#loads)* #statements #(set(outputs, #output_words, lane, #locals);)*),
            inputs(instruction, &body),
        )
    }
}

/// Where each of some values starts, if they follow each other in 32-bit words. Raises `most` to their total.
fn first_words(types: impl Iterator<Item = Type>, most: &mut usize) -> Vec<usize> {
    let mut total = 0;
    let firsts = types.map(|ty| {
        let first = total;
        total += ty.bits().div_ceil(32) as usize;
        first
    });
    let firsts = firsts.collect();
    *most = total.max(*most);
    firsts
}

fn inputs(instruction: &Described, body: &Body<'_>) -> TokenStream {
    let inputs = body.variables.iter().map(|(name, ..)| {
        match instruction.operands.iter().position(|operand| operand.0 == *name).map(Literal::usize_unsuffixed) {
            Some(index) => quote!(Input::Operand(#index)),
            None => {
                let control = control(name);
                quote!(Input::Control(Control::#control))
            }
        }
    });
    quote!(&[#(#inputs),*])
}

fn argument(argument: &Argument) -> TokenStream {
    match argument {
        Argument::Number(number) => {
            let number = Literal::u32_unsuffixed(*number);
            quote!(#number)
        }
        Argument::Flag(flag) => quote!(#flag),
        Argument::Format(name) => {
            let format = element_format(name);
            quote!(ElementFormat::#format)
        }
    }
}
