(template_parameter_list) @prefix
(template_declaration "template" @prefix)
(class_specifier name: (_) @name body: (_)) @class
(field_declaration declarator: [
  (function_declarator declarator: (field_identifier) @name)
  (_ (function_declarator declarator: (field_identifier) @name))
]) @prototype
