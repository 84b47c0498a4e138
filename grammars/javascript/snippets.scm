(comment) @comment
(decorator) @prefix
