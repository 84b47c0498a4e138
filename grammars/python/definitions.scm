(function_definition name: (identifier) @function return_type: (_)? @declared) @definition.function
(function_definition "async" @async name: (identifier) @name)
(class_definition name: (identifier) @class) @definition.class
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript) (call) (list_splat) (conditional_expression) (boolean_operator) (parenthesized_expression)] @base))
((decorated_definition (decorator) @decorated definition: (_ name: (identifier) @name))
  (#not-match? @decorated "^@(\\w+\\.)*(staticmethod|classmethod|abstractmethod|dataclass|final|override|total_ordering)\\b"))
(type_alias_statement . (type [(identifier) @class (generic_type (identifier) @class)]))
(type_alias_statement . (type (generic_type (type_parameter) @class)))
(function_definition type_parameters: (type_parameter (type [(identifier) @class (splat_type) @class (constrained_type . (type) @class)])))
(class_definition type_parameters: (type_parameter (type [(identifier) @class (splat_type) @class (constrained_type . (type) @class)])))

(parameters (identifier) @parameter)
(lambda_parameters (identifier) @parameter)
(default_parameter name: (identifier) @parameter) @optional
(typed_default_parameter name: (identifier) @parameter type: (_) @declared) @optional
(typed_parameter (identifier) @parameter type: (_) @declared)
(parameters (tuple_pattern) @parameter @variadic)
(parameters (list_splat_pattern) @parameter @variadic)
(lambda_parameters (list_splat_pattern) @parameter @variadic)
(typed_parameter (list_splat_pattern) @parameter @variadic)
(dictionary_splat_pattern) @parameter @keywords

(assignment left: (identifier) @variable type: (_)? @declared right: (_)? @value)
(named_expression name: (identifier) @variable) @hoisted
(for_statement left: (identifier) @variable @element)
(for_in_clause left: (identifier) @variable @element)
(pattern_list (identifier) @variable @element)
(tuple_pattern (identifier) @variable @element)
(list_pattern (identifier) @variable @element)
(list_splat_pattern (identifier) @variable @element)
(as_pattern_target [(identifier) (tuple) (list) (parenthesized_expression)] @variable @element)
(as_pattern (case_pattern) (identifier) @variable @element)
(case_pattern (dotted_name . (identifier) @variable @element .))
(keyword_pattern (dotted_name . (identifier) @variable @element .))
(splat_pattern (identifier) @variable @element)
; Python 2 binds the second of two, and Python 3.14 reads it. A class is capitalised.
((except_clause "," . (identifier) @variable @element) (#not-match? @variable "[A-Z]"))
(global_statement) @global
(nonlocal_statement) @global @outer

(assignment left: (attribute attribute: (identifier) @field) type: (_)? @declared right: (_)? @value)
(pattern_list (attribute attribute: (identifier) @field))
(tuple_pattern (attribute attribute: (identifier) @field))
(list_pattern (attribute attribute: (identifier) @field))
(list_splat_pattern (attribute attribute: (identifier) @field))
(for_statement left: (attribute attribute: (identifier) @field))
(for_in_clause left: (attribute attribute: (identifier) @field))
(as_pattern_target (attribute attribute: (identifier) @field))
(as_pattern_target (tuple (attribute attribute: (identifier) @field)))
((call function: (identifier) @_callee arguments: (argument_list . (_) @_object . (string (string_content) @name))) @foreign
  (#eq? @_callee "setattr") (#not-any-of? @_object "self" "cls") (#match? @name "^\\w+$") (#set! role "field"))
((assignment left: (identifier) @_slots right: (_) @name) (#eq? @_slots "__slots__") (#set! role "field"))

(import_statement name: (dotted_name . (identifier) @imported @from))
(import_statement name: (aliased_import name: (_) @from alias: (_) @imported))
(import_from_statement module_name: (_) @from name: (dotted_name) @imported @original)
(import_from_statement module_name: (_) @from name: (aliased_import name: (_) @original alias: (_) @imported))
(import_from_statement module_name: (_) @from (wildcard_import) @wildcard)
(future_import_statement name: (dotted_name) @imported)

((string . (string_start) . (string_content) . (string_end)) @placeholders
  (#match? @placeholders "^[rR]?[\"'][^\n{]*\\{[A-Za-z_]")
  (#set! pattern "(?<![{$\\\\])\\{([A-Za-z_]\\w*)(?=[}.\\[!:(])"))
