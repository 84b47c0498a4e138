(comment) @comment
(decorator) @prefix
(function_definition name: (identifier) @name) @function
(class_definition name: (identifier) @name) @class
(function_definition body: (block . (expression_statement . [(string) (concatenated_string)] @doc .)))
(class_definition body: (block . (expression_statement . [(string) (concatenated_string)] @doc .)))
