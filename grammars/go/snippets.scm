(comment) @comment
[(function_declaration name: (_) @name) (method_elem name: (_) @name)] @function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name) @function
(type_spec name: (_) @name) @class
