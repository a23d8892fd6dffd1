"""Makes up credentials at run time, so that the repository holds none.

Nothing here is derived from the scanner's patterns: `layouts.tsv` says how providers build their
tokens, and the checksums are computed afresh.
"""
