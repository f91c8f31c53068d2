(function_declaration name: (_) @name) @function
(method_declaration receiver: (_ (parameter_declaration type: (_) @receiver)) name: (_) @name) @function

(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type

(func_literal) @opaque

(comment) @comment
