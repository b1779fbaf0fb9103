//! What the formatter cannot tell from tokens, and takes from the syntax tree.

use std::collections::HashSet;
use waitscript_compiler::__private::{
    Special,
    ide::{
        File,
        ast::{
            Block, Expr, ExprKind, Field, Item, ItemKind, MemberKind, Signature, Statement, StatementKind, Type,
            TypeKind,
        },
    },
};

/// Sets of offsets in the file.
#[derive(Default)]
pub struct Structure {
    /// Of what gets a line of its own: declarations, statements, cases, options, a struct's fields and an enum's variants.
    /// A labelled statement starts at its `@`, which is not here.
    pub starts: HashSet<u32>,
    /// Of each `?` that ends a type.
    pub optional_marks: HashSet<u32>,
    /// Of what follows each `by` that is no name.
    pub steps: HashSet<u32>,
    /// Of the name after each `scope`.
    pub scope_names: HashSet<u32>,
    /// Of the `break` in `yield break`, and the wait in `yield WaitSeconds(1)`. Moving one would hide its error.
    pub yielded: HashSet<u32>,
    /// Of each `@was` that starts no line, and of what follows any `@was`.
    pub inner_renamings: HashSet<u32>,
    pub renamed: HashSet<u32>,
}

impl Structure {
    pub fn of(file: &File) -> Self {
        let mut structure = Self::default();
        file.items.iter().for_each(|item| structure.item(item));
        structure.yielded.retain(|start| file.lookalikes.yielded.contains(start));
        for renaming in file.renamings.values() {
            structure.renamed.insert(renaming.before);
            structure
                .inner_renamings
                .extend((!structure.starts.contains(&renaming.before)).then_some(renaming.span.start));
        }
        structure
    }

    fn item(&mut self, item: &Item) {
        match &item.kind {
            ItemKind::Statement(statement) => return self.statement(statement),
            ItemKind::Header(_) | ItemKind::Module(_) | ItemKind::Handle(_) => {}
            ItemKind::Function(signature, body) => {
                self.signature(signature);
                self.block(body);
            }
            ItemKind::Test(_, body) => self.block(body),
            ItemKind::Variable(_, field) => self.fields([field]),
            ItemKind::Event(_, fields) => self.fields(fields),
            ItemKind::Struct(_, fields) => {
                self.starts.extend(fields.iter().map(|field| field.name.span.start));
                self.fields(fields);
            }
            ItemKind::Enum(_, variants) => {
                self.starts.extend(variants.iter().map(|variant| variant.name.span.start));
                self.fields(variants.iter().flat_map(|variant| &variant.fields));
            }
            ItemKind::Script { items, .. } => items.iter().for_each(|item| self.item(item)),
            ItemKind::Scope { name, members, .. } => {
                self.scope_names.insert(name.span.start);
                for member in members {
                    self.starts.insert(member.span.start);
                    match &member.kind {
                        MemberKind::This(ty) => self.ty(ty),
                        MemberKind::Function { signature, .. } | MemberKind::Handler(_, signature) => {
                            self.signature(signature)
                        }
                        MemberKind::Event(_, fields) => self.fields(fields),
                        MemberKind::Broken => {}
                    }
                }
            }
        }
        self.starts.insert(item.span.start);
    }

    fn signature(&mut self, signature: &Signature) {
        self.fields(signature.parameters.iter().flatten());
        signature.result.iter().for_each(|ty| self.ty(ty));
    }

    fn fields<'a>(&mut self, fields: impl IntoIterator<Item = &'a Field>) {
        fields.into_iter().flat_map(|field| &field.ty).for_each(|ty| self.ty(ty));
    }

    fn ty(&mut self, ty: &Type) {
        self.optional_marks.extend(ty.optional.then(|| ty.span.end - 1));
        match &ty.kind {
            TypeKind::List(element) => self.ty(element),
            TypeKind::Map(types) => types.iter().for_each(|ty| self.ty(ty)),
            TypeKind::Named(_) => {}
        }
    }

    fn block(&mut self, block: &Block) {
        block.statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        self.starts.extend(statement.label.is_none().then_some(statement.span.start));
        match &statement.kind {
            StatementKind::Var(field) | StatementKind::VarElse(field, _) => self.fields([field]),
            StatementKind::For(head, _) => {
                self.steps.extend(head.iter().flat_map(|head| &head.step).map(|step| step.span.start))
            }
            StatementKind::Switch(_, cases) => self.starts.extend(cases.iter().map(|case| case.span.start)),
            StatementKind::Choose { options, .. } => {
                self.starts.extend(options.iter().filter(|it| it.label.is_none()).map(|it| it.keyword.start))
            }
            StatementKind::Break(_) => self.yielded.extend([statement.span.start]),
            StatementKind::Expr(Expr { kind: ExprKind::Call(call), .. })
                if Special::named(&call.name.text).is_some_and(|special| special.waits) =>
            {
                self.yielded.extend([statement.span.start])
            }
            _ => {}
        }
        statement.blocks().into_iter().for_each(|block| self.block(block));
    }
}
