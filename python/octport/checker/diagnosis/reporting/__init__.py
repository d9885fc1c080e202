"""The parts of a diagnosis report, and their formatting.

`annotations`, `first_difference`, `fixes` and `reproducer` each build one part of a `Diagnosis`.
`runtime_failures` classifies ports that return no result, and `text` formats the terminal report.
"""
