"""`octport guide`: present the library entries and the port pairs, in a terminal or as HTML.

search.py looks up a query, using ranking.py and the synonyms from aliases.py. port_pairs.py loads
the bundled originals and ports, and line_alignment.py matches their lines. terminal.py and html.py
render the output, and share the formatting in serialization.py with the JSON output.
"""
