//! Reads a pattern from Rust tokens, as TableGen spells it: `Class<SOURCE, RESULT, WHEN> { let Field = VALUE; }`.

use gcn_codegen::Type;
use gcn_codegen::patterns::{Kind, Settings, Vocabulary, Written};
use gcn_codegen::semantics::{Tree, TreeKind};
use proc_macro2::{Ident, Span};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Error, LitFloat, LitInt, LitStr, Result, Token, braced, bracketed, parenthesized, token};

/// How deeply dags may nest.
const MOST_DEPTH: usize = 64;
/// The most arguments in one dag.
const MOST_ARGS: usize = 100;

/// The token that each node of a tree starts with.
pub struct Places {
    span: Span,
    operator: Option<Ident>,
    args: Vec<Places>,
}

impl Places {
    fn leaf(span: Span) -> Self {
        Self { span, operator: None, args: Vec::new() }
    }

    pub fn span(&self) -> Span {
        self.span
    }

    /// The place of the node at the end of a path.
    pub fn at(&self, path: &[usize]) -> Span {
        let inner = path.split_first().and_then(|(&first, rest)| Some(self.args.get(first)?.at(rest)));
        inner.unwrap_or(self.span)
    }

    pub fn mentions(&self, operator: &Ident) -> bool {
        self.operator.as_ref() == Some(operator) || self.args.iter().any(|arg| arg.mentions(operator))
    }
}

/// The pattern, and the places of its [parts](Written::parts).
pub fn pattern(input: ParseStream<'_>, vocabulary: &Vocabulary) -> Result<(Written, Places)> {
    let classes = "expected `Canonical`, `Combine`, `Expand`, `ScalarPat` or `VectorPat`";
    let class: Ident = input.parse().map_err(|error| Error::new(error.span(), classes))?;
    let Some((_, kind)) = Kind::CLASSES.into_iter().find(|it| class == it.0) else {
        return Err(Error::new(class.span(), classes));
    };
    let mut reader =
        Reader { vocabulary, settings: Settings { kind, ..Settings::default() }, when: Vec::new(), domain: Vec::new() };
    input.parse::<Token![<]>()?;
    let source = reader.dag(input, 0)?;
    let _ = input.parse::<Token![,]>()?;
    let result = reader.dag(input, 0)?;
    if input.parse::<Option<Token![,]>>()?.is_some() {
        reader.when = reader.conditions(input)?;
    }
    input.parse::<Token![>]>()?;
    if input.peek(token::Brace) {
        let body;
        braced!(body in input);
        while !body.is_empty() {
            reader.field(&body)?;
        }
    }
    let (conditions, when_places): (Vec<_>, Vec<_>) = reader.when.into_iter().unzip();
    let (domain, domain_places): (Vec<_>, Vec<_>) = reader.domain.into_iter().unzip();
    let args = [source.1, result.1].into_iter().chain(when_places).chain(domain_places).collect();
    let written = Written { source: source.0, result: result.0, conditions, domain, settings: reader.settings };
    Ok((written, Places { args, ..Places::leaf(class.span()) }))
}

type Node = (Tree, Places);

struct Reader<'a> {
    vocabulary: &'a Vocabulary,
    settings: Settings,
    when: Vec<Node>,
    domain: Vec<Node>,
}

impl Reader<'_> {
    fn field(&mut self, input: ParseStream<'_>) -> Result<()> {
        let _ = input.parse::<Token![let]>()?;
        let field = input.parse::<Ident>()?;
        let _ = input.parse::<Token![=]>()?;
        match &*field.to_string() {
            "When" => self.when = self.conditions(input)?,
            "Domain" => self.domain = self.conditions(input)?,
            "Priority" => self.settings.priority = input.parse::<LitInt>()?.base10_parse()?,
            "Ulps" => self.settings.ulps = input.parse::<LitInt>()?.base10_parse()?,
            "KeepsFlags" => self.settings.keeps_flags = input.parse::<LitInt>()?.base10_parse::<u8>()? != 0,
            "AbsoluteError" => self.settings.absolute_error = float(&input.parse()?)?,
            "Needs" => {
                let list;
                bracketed!(list in input);
                for feature in Punctuated::<Ident, Token![,]>::parse_terminated(&list)? {
                    if !self.vocabulary.is_feature(&feature.to_string()) {
                        return Err(self.unknown(&feature, "a feature"));
                    }
                    self.settings.features.push(feature.to_string());
                }
            }
            _ => {
                let fields = "the fields are When, Needs, Priority, KeepsFlags, Ulps, AbsoluteError and Domain";
                return Err(Error::new(field.span(), format!("a pattern has no field `{field}`; {fields}")));
            }
        }
        input.parse::<Token![;]>().map(drop)
    }

    fn unknown(&self, name: &Ident, what: &str) -> Error {
        let text = name.to_string();
        let hint = self.vocabulary.nearest(&text).filter(|&it| it != text).map(|it| format!("; did you mean `{it}`?"));
        Error::new(name.span(), format!("`{name}` is not {what}{}", hint.unwrap_or_default()))
    }

    fn conditions(&self, input: ParseStream<'_>) -> Result<Vec<Node>> {
        match self.list(input, 0)? {
            (operator, conditions) if operator == "all" => Ok(conditions),
            (operator, _) => Err(Error::new(operator.span(), "conditions are written `(all X, Y, ...)`")),
        }
    }

    /// `(operator ARGUMENT, ...)`
    fn list(&self, input: ParseStream<'_>, depth: usize) -> Result<(Ident, Vec<Node>)> {
        let inside;
        parenthesized!(inside in input);
        let operator = Ident::parse_any(&inside)?;
        let mut args = Vec::new();
        while !inside.is_empty() {
            if depth == MOST_DEPTH || args.len() == MOST_ARGS {
                return Err(inside.error(format!("dags can nest {MOST_DEPTH} deep, with {MOST_ARGS} arguments each")));
            }
            if !args.is_empty() {
                inside.parse::<Token![,]>()?;
            }
            if args.is_empty() && operator == "call" && inside.peek(LitStr) {
                let callee: LitStr = inside.parse()?;
                args.push((Tree::callee(&callee.value()), Places::leaf(callee.span())));
                continue;
            }
            args.push(self.argument(&inside, depth + 1)?);
        }
        Ok((operator, args))
    }

    fn dag(&self, input: ParseStream<'_>, depth: usize) -> Result<Node> {
        let (operator, mut args) = self.list(input, depth)?;
        let name = operator.to_string();
        if let Ok(ty) = name.parse::<Type>() {
            return match args.pop() {
                Some((inner, places)) if args.is_empty() && inner.ty.is_none_or(|own| own == ty) => {
                    Ok((Tree { ty: Some(ty), ..inner }, places))
                }
                _ => Err(Error::new(operator.span(), "a type is stated of one value that has no other")),
            };
        }
        if !self.vocabulary.is_operator(&name) {
            let is_upper = !name.contains(char::is_lowercase);
            return Err(self.unknown(&operator, if is_upper { "an instruction" } else { "an operator of patterns" }));
        }
        let (args, places) = args.into_iter().unzip();
        let places = Places { span: operator.span(), operator: Some(operator), args: places };
        Ok((TreeKind::Op { operator: name, args }.into(), places))
    }

    fn argument(&self, input: ParseStream<'_>, depth: usize) -> Result<Node> {
        let (mut tree, places) = if input.peek(token::Paren) {
            self.dag(input, depth)?
        } else if input.peek(LitStr) {
            let text = input.parse()?;
            (TreeKind::Float(float(&text)?).into(), Places::leaf(text.span()))
        } else if input.peek(LitInt) {
            let number: LitInt = input.parse()?;
            let bits = number.base10_parse::<i64>().or_else(|_| number.base10_parse::<u64>().map(u64::cast_signed))?;
            (TreeKind::Int(bits).into(), Places::leaf(number.span()))
        } else if input.peek(LitFloat) {
            return Err(input.error("a floating-point constant is quoted, as in \"1.0\""));
        } else {
            let ty = if input.peek(Token![$]) { None } else { Some(stated_type(input)?) };
            let name = name(input)?;
            return Ok((Tree { ty, ..TreeKind::Var(name.to_string()).into() }, Places::leaf(name.span())));
        };
        if input.parse::<Option<Token![:]>>()?.is_some() {
            tree.name = Some(name(input)?.to_string());
        }
        Ok((tree, places))
    }
}

/// `TYPE:`
fn stated_type(input: ParseStream<'_>) -> Result<Type> {
    let error = input.error("expected `$name`, `TYPE:$name`, a number or a dag");
    let ty = input.parse::<Ident>().ok().and_then(|word| word.to_string().parse().ok()).ok_or(error)?;
    input.parse::<Token![:]>().map(|_| ty)
}

/// `$name`
fn name(input: ParseStream<'_>) -> Result<Ident> {
    input.parse::<Token![$]>()?;
    Ident::parse_any(input)
}

fn float(text: &LitStr) -> Result<f64> {
    text.value().parse().map_err(|_| Error::new(text.span(), "expected a number, such as \"1.5\""))
}
