"""Find how an Octave call maps to a call of the port, and the port's results to outputs.

`function_search` selects the Python function. `candidates` enumerates its bindings, from the orders
of `argument_order` and the forms of `argument_forms`. `binding_search` evaluates them through
`runner` until one agrees. A `binding.CallBinding` converts arguments with `argument_conversion` and
compares results with `output_binding` and `expected_behavior`. `conditions` tells what a fault on a
sample shows, and `integer_arrays` retries an agreeing binding with integer dtypes. `description`
formats the chosen binding for the report.

`index_locations` and `output_indexes` list the columns and fields that may count from 0, and
`sign_alignment` undoes the arbitrary signs of singular vectors and eigenvectors.
"""
