(method_declaration type: (_) @declared name: (identifier) @function) @definition.function
(constructor_declaration name: (identifier) @function) @definition.function
(compact_constructor_declaration name: (_) @name) @definition.function
(annotation_type_element_declaration name: (identifier) @function)
[
  (class_declaration name: (_) @class) (interface_declaration name: (_) @class)
  (enum_declaration name: (_) @class) (record_declaration name: (_) @class)
  (annotation_type_declaration name: (_) @class)
] @definition.class
((class_declaration (modifiers [(marker_annotation name: (_) @decorated) (annotation name: (_) @decorated)]) name: (_) @name)
  (#not-any-of? @decorated "Deprecated" "SuppressWarnings" "Nested" "Override"))
(type_parameter (type_identifier) @class)
(superclass (_) @base)
[(super_interfaces (type_list (_) @base)) (extends_interfaces (type_list (_) @base))]
(object_creation_expression type: (_) @base (class_body) @body)

(formal_parameter type: (_) @declared name: (identifier) @parameter)
(spread_parameter (variable_declarator name: (identifier) @parameter)) @variadic
(inferred_parameters (identifier) @parameter)
(lambda_expression parameters: (identifier) @parameter)

(_ type: (_) @declared declarator: (variable_declarator name: (identifier) @variable value: (_)? @value))
(enum_constant name: (identifier) @variable)
(enhanced_for_statement type: (_) @declared name: (identifier) @variable @element)
(catch_formal_parameter name: (identifier) @variable @element)
(resource name: (identifier) @variable @element)
(instanceof_expression name: (identifier) @variable @element)
(type_pattern (identifier) @variable @element)
(record_pattern_component (identifier) @variable @element)
(switch_label (identifier) @reads)

(package_declaration [(identifier) (scoped_identifier)] @package)
(import_declaration (scoped_identifier scope: (_) @from name: (_) @imported @original) .)
(import_declaration "import" . [(identifier) (scoped_identifier)] @from (asterisk) @wildcard @namespace)
(import_declaration "static" (scoped_identifier) @from (asterisk) @wildcard)
