(comment) @comment
; A string that stands alone documents, unless it has code inside.
((expression_statement . [(string) (concatenated_string)] . ) @docstring
  (#not-match? @docstring "^[rR]?[fFtT]"))
(string) @string
(interpolation) @code
(format_specifier) @string
(format_expression) @code
(type_conversion) @string

[(function_definition) (lambda)] @scope.function
(class_definition) @scope.class
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope.block

(attribute attribute: (identifier) @member)
(member_type (identifier) @member)
(keyword_argument name: (identifier) @key)
(keyword_pattern . (identifier) @key)

[(import_statement) (import_from_statement) (future_import_statement)] @import
(wildcard_import) @wildcard

(function_definition name: (identifier) @function)
(class_definition name: (identifier) @class)
(type_alias_statement . (type) @class)
(function_definition type_parameters: (type_parameter (type (identifier) @class)))
(class_definition type_parameters: (type_parameter (type (identifier) @class)))

(parameters (identifier) @parameter)
(lambda_parameters (identifier) @parameter)
(default_parameter name: (identifier) @parameter)
(typed_default_parameter name: (identifier) @parameter)
(typed_parameter (identifier) @parameter)
(parameters [(list_splat_pattern) (dictionary_splat_pattern) (tuple_pattern)] @parameter)
(lambda_parameters [(list_splat_pattern) (dictionary_splat_pattern)] @parameter)
(typed_parameter [(list_splat_pattern) (dictionary_splat_pattern)] @parameter)

(assignment left: (identifier) @variable)
(named_expression name: (identifier) @variable)
(for_statement left: (identifier) @variable)
(for_in_clause left: (identifier) @variable)
(pattern_list (identifier) @variable)
(tuple_pattern (identifier) @variable)
(list_pattern (identifier) @variable)
(list_splat_pattern (identifier) @variable)
(as_pattern_target [(identifier) (tuple) (list) (parenthesized_expression)] @variable)
(as_pattern (case_pattern) (identifier) @variable)
(case_pattern (dotted_name . (identifier) @variable .))
(keyword_pattern (dotted_name . (identifier) @variable .))
(splat_pattern (identifier) @variable)
(except_clause "," . (identifier) @variable)
[(global_statement) (nonlocal_statement)] @global
(augmented_assignment left: (identifier) @assigned)

(assignment left: (attribute attribute: (identifier) @field))
(pattern_list (attribute attribute: (identifier) @field))
(tuple_pattern (attribute attribute: (identifier) @field))
(as_pattern_target (attribute attribute: (identifier) @field))

(binary_operator operator: _ @binary)
(boolean_operator operator: _ @binary)
(comparison_operator operators: _ @binary)
(augmented_assignment operator: _ @binary)
(not_operator "not" @negation)
