(comment) @comment
[(string_literal) (char_literal) (system_lib_string)] @string
(preproc_arg) @unparsed
(preproc_directive) @keyword

[(function_definition) (preproc_function_def)] @scope.function
(declaration declarator: [(function_declarator) (pointer_declarator declarator: (function_declarator))] @scope.function)
(field_declaration_list) @scope.class
[(compound_statement) (for_statement)] @scope.block

(type_identifier) @type
(field_identifier) @member
(field_designator (field_identifier) @key)
(statement_identifier) @label
(preproc_ifdef name: (identifier) @label)
(preproc_defined (identifier) @label)

(preproc_include) @import

(function_declarator declarator: (identifier) @function)
(preproc_function_def name: (identifier) @function)
(type_definition declarator: (type_identifier) @class)
(pointer_declarator declarator: (type_identifier) @class)
(struct_specifier name: (type_identifier) @class body: (_))
(union_specifier name: (type_identifier) @class body: (_))
(enum_specifier name: (type_identifier) @class body: (_))

(parameter_declaration declarator: [
  (identifier) @parameter
  (pointer_declarator declarator: (identifier) @parameter)
  (pointer_declarator declarator: (pointer_declarator declarator: (identifier) @parameter))
  (array_declarator declarator: (identifier) @parameter)
  (pointer_declarator declarator: (array_declarator declarator: (identifier) @parameter))
])
(preproc_params (identifier) @parameter)

(declaration declarator: (identifier) @variable)
(init_declarator declarator: (identifier) @variable)
(pointer_declarator declarator: (identifier) @variable)
(array_declarator declarator: (identifier) @variable)
(preproc_def name: (identifier) @global)
(enumerator name: (identifier) @variable)
(assignment_expression left: (identifier) @assigned)

(field_declaration declarator: (field_identifier) @field)
(pointer_declarator declarator: (field_identifier) @field)
(array_declarator declarator: (field_identifier) @field)

(binary_expression operator: _ @binary)
(assignment_expression operator: ["+=" "-=" "*=" "/=" "|=" "&="] @binary)
(unary_expression operator: "!" @negation)
