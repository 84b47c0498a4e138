(formal_parameters (identifier) @parameter)
(formal_parameters (assignment_pattern left: (identifier) @parameter) @optional)
(formal_parameters (rest_pattern (identifier) @parameter) @variadic)
; A pattern holds a parameter's place.
((formal_parameters [(object_pattern) (array_pattern) (assignment_pattern left: [(object_pattern) (array_pattern)])] @name)
  (#set! role "parameter") (#set! name "{}"))
(field_definition property: [(property_identifier) (private_property_identifier)] @field value: (_)? @value)
(_ (class_heritage (_) @base) body: (class_body) @body)
