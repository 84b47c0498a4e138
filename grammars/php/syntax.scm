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

[(function_definition) (method_declaration) (anonymous_function) (arrow_function) (property_hook)] @scope.function
[
  (class_declaration) (interface_declaration) (trait_declaration) (enum_declaration)
] @scope.class
(anonymous_class body: (_) @scope.class)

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
(property_hook (name) @label)

(augmented_assignment_expression left: (variable_name) @assigned)
(namespace_use_declaration) @import
(namespace_definition name: (_) @import)

(binary_expression left: (_) @left operator: _ @binary right: (_) @right)
(augmented_assignment_expression operator: _ @binary)
(unary_op_expression "!" @negation)
(assignment_expression left: (_) @target right: (_) @assigns)

(arguments) @arguments
(arguments (argument) @argument)
(variadic_unpacking) @spread
(expression_statement [(function_call_expression) (member_call_expression) (scoped_call_expression) (object_creation_expression)] @discarded)

(if_statement condition: (_) @condition body: (_) @consequence) @if
(else_if_clause condition: (_) @condition body: (_) @consequence)
(else_clause body: (_) @alternative)
(else_clause body: (if_statement) @if.else)
(conditional_expression condition: (_) @condition body: (_) @consequence alternative: (_) @alternative) @if
[(array_creation_expression) (switch_block)] @collection
(array_element_initializer . [(string) (encapsed_string) (name) (class_constant_access_expression)] @item .)
(array_element_initializer . (_) @item.key . (_))
(case_statement value: (_) @item.key)

((function_call_expression function: (name) @_callee arguments: (_) @may_fail) (#any-of? @_callee "isset" "empty"))
[(binary_expression left: (_) @may_fail operator: "??") (unset_statement) @may_fail (error_suppression_expression) @may_fail]
((if_statement condition: (_) @_test) @may_fail (#match? @_test "(method|property)_exists|is_callable"))
[
  (dynamic_variable_name) (include_expression) (include_once_expression) (require_expression)
  (require_once_expression)
] @dynamic.names
(assignment_expression left: (member_access_expression name: [(variable_name) (encapsed_string) (binary_expression)] @dynamic.members))
[(enum_declaration "enum" @dynamic.members) (use_list) @dynamic.members]
