; Generated from editors/tree-sitter/queries/highlights.scm.

(identifier) @variable
(this) @variable.special

(member name: (identifier) @property)
(field name: (identifier) @property)

(parameter name: (identifier) @variable.parameter)
(named_argument name: (identifier) @variable.parameter)
(form name: (identifier) @variable.parameter)
(lambda parameter: (identifier) @variable.parameter)
(mock_statement parameter: (identifier) @variable.parameter)

(constant_definition name: (identifier) @constant)
(variant name: (identifier) @variant)

(header name: (identifier) @type)
(scope_definition (identifier) @type)
(script_definition (identifier) @type)
(named_type module: (identifier) @type)
(choose_statement module: (identifier) @type)
(mock_statement module: (identifier) @type)

(struct_definition name: (identifier) @type)
(enum_definition name: (identifier) @type)
(event_definition name: (identifier) @type)
(handle_definition name: (identifier) @type)
(named_type name: (identifier) @type)
((named_type name: (identifier) @type.builtin)
  (#any-of? @type.builtin "bool" "int" "float" "string" "line" "vec2" "vec3" "task" "rng"))

(function_definition name: (identifier) @function)
(host_function name: (identifier) @function)
(handler name: (identifier) @function)
(mock_statement name: (identifier) @function)
(choose_statement name: (identifier) @function)
(call function: (identifier) @function)
(call function: (member name: (identifier) @function))

["var" "const" "state" "param" "global" "in" "module" "script" "test" "mock" "defer" "as" "jump" "skippable"] @keyword
["function" "handler"] @keyword
["struct" "enum" "event" "handle" "scope"] @keyword
["shared" "wait" "persistent" "restart" "push" "interrupt" "child"] @keyword
["if" "else" "switch" "case" "default" "choose" "option" "once"] @keyword
["while" "for" "by" "break" "continue"] @keyword
["spawn" "race" "or" "sync" "and" (yield_statement)] @keyword
"return" @keyword
(mode "once" @keyword)
(for_head "in" @keyword)
(owner "this" @variable.special)

[
  "=" "+=" "-=" "*=" "/=" "%=" "+" "-" "*" "/" "%" "==" "!=" "<" "<=" ">" ">="
  "&&" "||" "!" "?" "??" ".." "..=" "->" "=>"
] @operator
["(" ")" "[" "]" "{" "}"] @punctuation.bracket
["," ";" ":" "." "?."] @punctuation.delimiter
(conditional_expression ":" @operator)

(integer) @number
(float) @number
(boolean) @boolean
(none) @constant

["'" "\"" (text) (old_file)] @string
(escape) @string.escape
[(line_mark) (format) "plural"] @string.special
(insertion ["{" "}"] @punctuation.special)

(label ["@" (identifier)] @label)
(renaming ["@was(" ")"] @attribute)
(old_name "none" @constant)

(comment) @comment
(doc_comment) @comment.doc
