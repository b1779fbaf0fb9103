; Generated from editors/tree-sitter/queries/highlights.scm.

(identifier) @variable
(this) @variable.builtin

(member name: (identifier) @variable.other.member)
(field name: (identifier) @variable.other.member)

(parameter name: (identifier) @variable.parameter)
(named_argument name: (identifier) @variable.parameter)
(form name: (identifier) @variable.parameter)
(lambda parameter: (identifier) @variable.parameter)
(mock_statement parameter: (identifier) @variable.parameter)

(constant_definition name: (identifier) @constant)
(variant name: (identifier) @type.enum.variant)

(header name: (identifier) @namespace)
(scope_definition (identifier) @namespace)
(script_definition (identifier) @namespace)
(named_type module: (identifier) @namespace)
(choose_statement module: (identifier) @namespace)
(mock_statement module: (identifier) @namespace)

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
(call function: (member name: (identifier) @function.method))

["var" "const" "state" "param" "global" "in" "module" "script" "test" "mock" "defer" "as" "jump" "skippable"] @keyword
["function" "handler"] @keyword.function
["struct" "enum" "event" "handle" "scope"] @keyword.storage.type
["shared" "wait" "persistent" "restart" "push" "interrupt" "child"] @keyword.storage.modifier
["if" "else" "switch" "case" "default" "choose" "option" "once"] @keyword.control.conditional
["while" "for" "by" "break" "continue"] @keyword.control.repeat
["spawn" "race" "or" "sync" "and" (yield_statement)] @keyword.control
"return" @keyword.control.return
(mode "once" @keyword.storage.modifier)
(for_head "in" @keyword.control.repeat)
(owner "this" @variable.builtin)

[
  "=" "+=" "-=" "*=" "/=" "%=" "+" "-" "*" "/" "%" "==" "!=" "<" "<=" ">" ">="
  "&&" "||" "!" "?" "??" ".." "..=" "->" "=>"
] @operator
["(" ")" "[" "]" "{" "}"] @punctuation.bracket
["," ";" ":" "." "?."] @punctuation.delimiter
(conditional_expression ":" @operator)

(integer) @constant.numeric.integer
(float) @constant.numeric.float
(boolean) @constant.builtin.boolean
(none) @constant.builtin

["'" "\"" (text) (old_file)] @string
(escape) @constant.character.escape
[(line_mark) (format) "plural"] @string.special
(insertion ["{" "}"] @punctuation.special)

(label ["@" (identifier)] @label)
(renaming ["@was(" ")"] @attribute)
(old_name "none" @constant.builtin)

(comment) @comment
(doc_comment) @comment.line.documentation
