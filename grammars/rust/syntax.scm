[(line_comment) (block_comment) (shebang)] @comment
[(string_literal) (raw_string_literal) (char_literal)] @string
[(lifetime) (label)] @word

[(function_item) (function_signature_item) (closure_expression) (macro_rule)] @scope.function
[(impl_item) (trait_item) (field_declaration_list) (enum_variant_list)] @scope.class
[(block) (match_arm) (for_expression) (if_expression) (while_expression)] @scope.block

(type_identifier) @type
(scoped_identifier path: (identifier) @type)
(scoped_type_identifier path: (identifier) @type)
(field_identifier) @member
(scoped_identifier name: (identifier) @member)
(field_initializer field: (field_identifier) @key)
[(attribute) (lifetime) (label) (metavariable)] @label
(macro_invocation macro: (identifier) @label)

[(use_declaration) (extern_crate_declaration) (mod_item !body)] @import
(use_wildcard "*" @wildcard)

(function_item name: (identifier) @function)
(function_signature_item name: (identifier) @function)
(macro_definition name: (identifier) @class)
(struct_item name: (type_identifier) @class)
(enum_item name: (type_identifier) @class)
(union_item name: (type_identifier) @class)
(trait_item name: (type_identifier) @class)
(type_item name: (type_identifier) @class)
(associated_type name: (type_identifier) @class)
(type_parameter name: (type_identifier) @class)
(mod_item name: (identifier) @class)

(parameter pattern: (identifier) @parameter)
(self_parameter (self) @parameter)
(closure_parameters (identifier) @parameter)

(let_declaration pattern: (identifier) @variable)
(for_expression pattern: (identifier) @variable)
(const_item name: (identifier) @variable)
(static_item name: (identifier) @variable)
(const_parameter name: (identifier) @variable)
(shorthand_field_identifier) @variable
(field_pattern pattern: (identifier) @variable)
; In a pattern, a capitalised name is a variant or a constant.
([
  (tuple_pattern (identifier) @variable)
  (tuple_struct_pattern "(" (identifier) @variable)
  (slice_pattern (identifier) @variable)
  (match_pattern . (identifier) @variable)
  (captured_pattern . (identifier) @variable)
  (ref_pattern (identifier) @variable)
  (mut_pattern (identifier) @variable)
  (reference_pattern (identifier) @variable)
] (#match? @variable "^[a-z_]"))
(assignment_expression left: (identifier) @assigned)
(compound_assignment_expr left: (identifier) @assigned)
(field_declaration name: (field_identifier) @field)
(enum_variant name: (identifier) @field)

(binary_expression operator: _ @binary)
(compound_assignment_expr operator: _ @binary)
(unary_expression "!" @negation)
