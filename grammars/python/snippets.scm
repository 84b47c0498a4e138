(comment) @comment
(decorator) @prefix
(function_definition body: (block . (expression_statement . [(string) (concatenated_string)] @doc .)))
(class_definition body: (block . (expression_statement . [(string) (concatenated_string)] @doc .)))
