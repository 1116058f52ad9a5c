"""Everything that follows pointers.

`pointers` and `operands` describe one instruction. `summaries` reads each function once, as words; `value_flow`
follows values through the `call_contexts`; and `origins` uses them to find variables. `query` offers that to
passes. `resource_tracer` adds offsets for reflection, from `locations` and `strided_integers`.
"""
