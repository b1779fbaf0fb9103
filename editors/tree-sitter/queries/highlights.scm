; The captures are Neovim's, and `node generate.js` renames them for Helix and Zed. A later pattern wins.

(identifier) @variable
(this) @variable.builtin

(member name: (identifier) @variable.member)
(field name: (identifier) @variable.member)

(parameter name: (identifier) @variable.parameter)
(named_argument name: (identifier) @variable.parameter)
(form name: (identifier) @variable.parameter)
(lambda parameter: (identifier) @variable.parameter)
(mock_statement parameter: (identifier) @variable.parameter)

(constant_definition name: (identifier) @constant)
(variant name: (identifier) @constant.variant)

(header name: (identifier) @module)
(scope_definition (identifier) @module)
(script_definition (identifier) @module)
(named_type module: (identifier) @module)
(choose_statement module: (identifier) @module)
(mock_statement module: (identifier) @module)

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
(choose_statement name: (identifier) @function.call)
(call function: (identifier) @function.call)
(call function: (member name: (identifier) @function.method.call))

["var" "const" "state" "param" "global" "in" "module" "script" "test" "mock" "defer" "as" "jump" "skippable"] @keyword
["function" "handler"] @keyword.function
["struct" "enum" "event" "handle" "scope"] @keyword.type
["shared" "wait" "persistent" "restart" "push" "interrupt" "child"] @keyword.modifier
["if" "else" "switch" "case" "default" "choose" "option" "once"] @keyword.conditional
["while" "for" "by" "break" "continue"] @keyword.repeat
["spawn" "race" "or" "sync" "and" (yield_statement)] @keyword.coroutine
"return" @keyword.return
(mode "once" @keyword.modifier)
(for_head "in" @keyword.repeat)
(owner "this" @variable.builtin)

[
  "=" "+=" "-=" "*=" "/=" "%=" "+" "-" "*" "/" "%" "==" "!=" "<" "<=" ">" ">="
  "&&" "||" "!" "?" "??" ".." "..=" "->" "=>"
] @operator
["(" ")" "[" "]" "{" "}"] @punctuation.bracket
["," ";" ":" "." "?."] @punctuation.delimiter
(conditional_expression ":" @operator)

(integer) @number
(float) @number.float
(boolean) @boolean
(none) @constant.builtin

; Not the whole string, so that what it inserts is coloured as code.
["'" "\"" (text) (old_file)] @string
(escape) @string.escape
[(line_mark) (format) "plural"] @string.special
(insertion ["{" "}"] @punctuation.special)

(label ["@" (identifier)] @label)
(renaming ["@was(" ")"] @attribute)
(old_name "none" @constant.builtin)

(comment) @comment
(doc_comment) @comment.documentation
