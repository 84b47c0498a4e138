(template_parameter_list) @prefix
(template_declaration "template" @prefix)
