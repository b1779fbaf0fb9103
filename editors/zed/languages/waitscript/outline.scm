(function_definition "function" @context name: (_) @name) @item
(host_function "function" @context name: (_) @name) @item
(handler "handler" @context name: (_) @name) @item
(constant_definition "const" @context name: (_) @name) @item
(variable_definition ["state" "param" "global"] @context name: (_) @name) @item
(struct_definition "struct" @context name: (_) @name) @item
(enum_definition "enum" @context name: (_) @name) @item
(event_definition "event" @context name: (_) @name) @item
(handle_definition "handle" @context name: (_) @name) @item
(scope_definition "scope" @context name: (_) @name) @item
(script_definition "script" @context name: (_) @name) @item
(test_definition "test" @context name: (_) @name) @item
