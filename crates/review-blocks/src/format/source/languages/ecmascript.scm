(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression)]) @function
(assignment_expression left: (member_expression property: (_) @name) right: [(arrow_function) (function_expression)]) @function
(method_definition name: (_) @name) @function

(class_declaration name: (_) @name) @type
(variable_declarator name: (identifier) @name value: (class)) @type

[(arrow_function) (function_expression) (generator_function) (object)] @opaque

(comment) @comment
(decorator) @attribute
