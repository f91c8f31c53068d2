(function_definition declarator: (_) @name) @function

(type_definition declarator: (_) @name) @type
(struct_specifier name: (_) @name body: (_)) @type
(union_specifier name: (_) @name body: (_)) @type
(enum_specifier name: (_) @name body: (_)) @type

; The structure that a typedef names is part of that typedef, and so is one inside another.
(type_definition type: (_) @opaque)
(field_declaration_list) @opaque

(comment) @comment
