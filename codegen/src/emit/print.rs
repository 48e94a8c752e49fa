//! Turns generated tokens into text with a line for each statement, arm and table row.
//!
//! The lines are for `rustc`'s messages and for a glance; `rustfmt` makes them pretty. Parsing the tokens again for
//! `prettyplease` took three times as long as all the rest of the generator.

use std::fmt::Write;

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

/// The column after which a comma ends the line.
const WIDTH: usize = 80;

/// The text of a file.
pub fn print(tokens: TokenStream) -> String {
    let mut printer = Printer::default();
    printer.stream(tokens, true);
    printer.text + "\n"
}

/// What separates a token from the one before.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gap {
    None,
    Space,
    /// A space, unless the token continues a path or a call.
    AfterName,
    Line,
    /// A new line, unless the token continues the statement.
    AfterBlock,
}

#[derive(Default)]
struct Printer {
    text: String,
    line_start: usize,
    depth: usize,
}

impl Printer {
    fn stream(&mut self, tokens: TokenStream, is_block: bool) {
        let mut gap = if is_block && self.depth > 0 { Gap::Line } else { Gap::None };
        for token in tokens {
            self.separate(gap, &token);
            gap = match token {
                TokenTree::Ident(name) => self.word(&name, Gap::AfterName),
                TokenTree::Literal(literal) => self.word(&literal, Gap::Space),
                TokenTree::Punct(mark) => {
                    self.text.push(mark.as_char());
                    match mark.as_char() {
                        _ if mark.spacing() == Spacing::Joint => Gap::None,
                        ';' | ',' if is_block || self.text.len() - self.line_start > WIDTH => Gap::Line,
                        '#' => Gap::None,
                        '.' if !self.text.ends_with("..") => Gap::None,
                        ':' if self.text.ends_with("::") => Gap::None,
                        _ => Gap::Space,
                    }
                }
                TokenTree::Group(group) => {
                    let delimiter = group.delimiter();
                    let inner = group.stream();
                    // The last owner of a stream can take its tokens without copying them.
                    drop(group);
                    self.group(delimiter, inner, is_block)
                }
            };
        }
    }

    fn word(&mut self, word: &dyn std::fmt::Display, gap: Gap) -> Gap {
        write!(self.text, "{word}").expect("a string takes any text");
        gap
    }

    fn group(&mut self, delimiter: Delimiter, tokens: TokenStream, in_block: bool) -> Gap {
        let is_attribute = self.text.ends_with('#');
        // Braces inside other brackets are mostly the rows of a table, and stay on their line.
        let is_block = delimiter == Delimiter::Brace && in_block && !tokens.is_empty();
        let [open, close] = match delimiter {
            Delimiter::Parenthesis => ["(", ")"],
            Delimiter::Bracket => ["[", "]"],
            Delimiter::Brace => ["{", "}"],
            Delimiter::None => ["", ""],
        };
        self.text.push_str(open);
        self.depth += 1;
        self.stream(tokens, is_block);
        self.depth -= 1;
        if is_block {
            self.new_line();
        }
        self.text.push_str(close);
        match delimiter {
            Delimiter::Brace if in_block => Gap::AfterBlock,
            Delimiter::Bracket if in_block && is_attribute => Gap::Line,
            Delimiter::None => Gap::Space,
            _ => Gap::AfterName,
        }
    }

    fn separate(&mut self, gap: Gap, next: &TokenTree) {
        match (gap, next) {
            (Gap::None, _) => {}
            (Gap::Line, _) => self.new_line(),
            (_, TokenTree::Punct(mark)) if matches!(mark.as_char(), ',' | ';') => {}
            (Gap::AfterName, TokenTree::Punct(mark)) if matches!(mark.as_char(), '.' | ':' | '?') => {}
            (Gap::AfterName, TokenTree::Group(group))
                if matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::Bracket) => {}
            (Gap::AfterBlock, TokenTree::Ident(name)) if name == "else" => self.text.push(' '),
            (Gap::AfterBlock, _) => self.new_line(),
            _ => self.text.push(' '),
        }
    }

    fn new_line(&mut self) {
        self.text.push('\n');
        self.line_start = self.text.len();
        self.text.extend(std::iter::repeat_n("    ", self.depth));
    }
}

#[cfg(test)]
mod tests {
    use proc_macro2::TokenStream;
    use quote::quote;

    use super::print;

    #[test]
    fn statements_get_lines() {
        let text =
            print(quote! { #[inline] fn pick(a: u8) -> Op { let b = a.max(1); if b > 2 { Op::A } else { Op::B } } });
        let expected = "#[inline]\nfn pick(a: u8) -> Op {\n    let b = a.max(1);\n    if b > 2 {\n        Op::A\n    } else {\n        Op::B\n    }\n}\n";
        assert_eq!(text, expected);
    }

    #[test]
    fn tokens_do_not_run_together() {
        let source = "x: ::a::B<'b> = 1 .max(t.0 .1) - -2 & &c; 0..n; a.. ..b; b \"s\"; d < -1; if e? {}";
        let tokens: TokenStream = source.parse().unwrap();
        let reread: TokenStream = print(tokens.clone()).parse().unwrap();
        assert_eq!(reread.to_string().replace(' ', ""), tokens.to_string().replace(' ', ""));
        assert_eq!(reread.into_iter().count(), tokens.into_iter().count());
    }

    #[test]
    fn long_tables_are_wrapped() {
        let rows = (0..500u16).map(|number| quote!(Row { number: #number }));
        assert!(print(quote!(static ROWS: [Row; 500] = [#(#rows),*];)).lines().all(|line| line.len() < 120));
    }
}
