(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function

(struct_item name: (_) @name) @type
(enum_item name: (_) @name) @type
(union_item name: (_) @name) @type
(trait_item name: (_) @name) @type
(type_item name: (_) @name) @type

(impl_item type: (_) @name) @owner
(mod_item name: (_) @name) @scope
(block) @opaque

[(line_comment) (block_comment)] @comment
(attribute_item) @attribute
