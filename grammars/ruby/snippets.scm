(comment) @comment
[(method name: (_) @name) (singleton_method name: (_) @name)] @function
[(class name: (_) @name) (module name: (_) @name)] @class
