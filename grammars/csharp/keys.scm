; An anonymous object's member and a tuple's element take the last name of their value.
((anonymous_object_creation_expression ["{" ","] . (identifier) @key . ["," "}"]) (#set! form "{key} = {value}"))
(anonymous_object_creation_expression ["{" ","] . [
  (member_access_expression name: (_) @key)
  (conditional_access_expression (member_binding_expression name: (_) @key))
])
(tuple_expression (argument !name [
  (identifier) @key
  (member_access_expression name: (_) @key)
  (conditional_access_expression (member_binding_expression name: (_) @key))
]))
