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
[(parameters) (lambda_parameters)] @heading
(function_definition return_type: (_) @heading)

(attribute attribute: (identifier) @member)
(member_type (identifier) @member)
(keyword_argument name: (identifier) @key)
(keyword_pattern . (identifier) @key)
(augmented_assignment left: (identifier) @assigned)
[(import_statement) (import_from_statement) (future_import_statement)] @import
(wildcard_import) @wildcard

(binary_operator left: (_) @left operator: _ @binary right: (_) @right)
(boolean_operator left: (_) @left operator: _ @binary right: (_) @right)
(comparison_operator operators: _ @binary)
(comparison_operator (_) @left . (_) @right)
(augmented_assignment operator: _ @binary)
(not_operator "not" @negation)
(assignment left: (_) @target right: (_) @assigns)

(call arguments: (_) @arguments)
(call arguments: (argument_list (_) @argument))
(call arguments: (generator_expression body: (_) @argument))
(argument_list [(list_splat) (dictionary_splat)] @spread)
(expression_statement . (call) @discarded .)

(if_statement condition: (_) @condition consequence: (_) @consequence) @if
(elif_clause condition: (_) @condition consequence: (_) @consequence)
(if_statement alternative: (else_clause body: (_) @alternative))
[(list) (set) (tuple) (dictionary)] @collection
(list [(identifier) (attribute) (string)] @item)
(tuple [(identifier) (attribute) (string)] @item)
(set [(identifier) (attribute) (string)] @item.key)
(pair key: (_) @item.key)
(conditional_expression . (_) @item.key "else" . (_) @item.key) @collection

((try_statement body: (_) @may_fail (except_clause value: (_) @_caught))
  (#match? @_caught "(Name|Import|Attribute|ModuleNotFound|Type)Error"))
((decorated_definition (decorator) @_mark definition: (function_definition body: (_) @may_fail))
  (#match? @_mark "xfail|expectedFailure"))
; An import for another version of a package.
((except_clause value: (_) @_caught (block [(import_statement) (import_from_statement)] @may_fail))
  (#match? @_caught "(Import|ModuleNotFound)Error"))
((with_statement (with_clause) @_manager body: (_) @may_fail)
  (#match? @_manager "[rR]aises|suppress.*((Name|Import|Attribute|ModuleNotFound|Type)Error|Exception)"))
((if_statement condition: (_) @_test) @may_fail (#match? @_test "hasattr|version_info|PY_?[23]"))
((class_definition superclasses: (argument_list (keyword_argument) @dynamic.members))
  (#not-match? @dynamic.members "ABCMeta|^total"))
((subscript value: (attribute) @dynamic.exports) (#eq? @dynamic.exports "sys.modules"))
((subscript value: (attribute) @_table subscript: (identifier) @dynamic.file)
  (#eq? @_table "sys.modules") (#eq? @dynamic.file "__name__"))
((decorator) @dynamic.file (#match? @dynamic.file "\\bglobal_enum$"))
; A package whose modules may lie in other folders, and a module that has itself filled in.
((assignment left: (identifier) @dynamic.exports) (#eq? @dynamic.exports "__path__"))
((augmented_assignment left: (identifier) @dynamic.exports) (#eq? @dynamic.exports "__path__"))
((expression_statement (call function: (attribute object: (identifier) @dynamic.exports)))
  (#eq? @dynamic.exports "__path__"))
((expression_statement (call arguments: (argument_list . (identifier) @dynamic.exports)))
  (#eq? @dynamic.exports "__name__"))
(exec_statement) @dynamic.names
