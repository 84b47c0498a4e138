((variadic_parameter) @name @variadic (#set! role "parameter") (#set! name "..."))
