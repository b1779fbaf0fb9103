[(block) (items) (members) (fields) (variants) (cases) (options) (list) (map) (arguments) (parameters)] @indent
["}" "]" ")"] @outdent
