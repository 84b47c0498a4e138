(comment) @comment
(variable_name) @word
[(string) (encapsed_string) (heredoc) (nowdoc) (shell_command_expression) (text)] @string
(encapsed_string [
  (variable_name) (member_access_expression) (member_call_expression) (subscript_expression)
  (nullsafe_member_access_expression) (function_call_expression)
] @code)
(heredoc_body [
  (variable_name) (member_access_expression) (member_call_expression) (subscript_expression)
  (nullsafe_member_access_expression) (function_call_expression)
] @code)

[(function_definition) (method_declaration) (anonymous_function) (arrow_function)] @scope.function
[(declaration_list) (enum_declaration_list)] @scope.class

[(named_type) (qualified_name) (base_clause) (class_interface_clause) (use_declaration)] @type
(object_creation_expression (name) @type)
(scoped_call_expression scope: (name) @type)
(class_constant_access_expression . (name) @type)
(attribute (name) @type)
(member_access_expression name: (name) @member)
(member_call_expression name: (name) @member)
(nullsafe_member_access_expression name: (name) @member)
(nullsafe_member_call_expression name: (name) @member)
(scoped_call_expression name: (name) @member)
(scoped_property_access_expression name: (variable_name) @member)
(class_constant_access_expression "::" (name) @member)
(argument name: (name) @key)
[(goto_statement) (named_label_statement) (declare_directive)] @label

(namespace_use_declaration) @import
(namespace_definition name: (_) @import)

(function_definition name: (name) @function)
(method_declaration name: (name) @method)
(class_declaration name: (name) @class)
(interface_declaration name: (name) @class)
(trait_declaration name: (name) @class)
(enum_declaration name: (name) @class)

(simple_parameter name: (_) @parameter)
(variadic_parameter name: (_) @parameter)
(property_promotion_parameter name: (_) @parameter)

(assignment_expression left: (variable_name) @variable)
(assignment_expression left: (subscript_expression . (variable_name) @variable))
(reference_assignment_expression left: (variable_name) @variable)
(list_literal (variable_name) @variable)
(foreach_statement "as" . [(variable_name) (pair) (by_ref)] @variable)
(catch_clause name: (variable_name) @variable)
(static_variable_declaration name: (variable_name) @variable)
(global_declaration) @global
(augmented_assignment_expression left: (variable_name) @assigned)
(property_element name: (variable_name) @field)
(const_element . (name) @field)
(enum_case name: (name) @field)
(assignment_expression left: (member_access_expression name: (name) @field))

(binary_expression operator: _ @binary)
(augmented_assignment_expression operator: _ @binary)
(unary_op_expression "!" @negation)
