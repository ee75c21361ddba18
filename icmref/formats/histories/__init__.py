"""Hand histories. docs/histories.md describes them.

A site's reader writes down what a hand says, as a `Transcript`. `checking.checked` turns that into the one record,
a `Hand`, or refuses it. `sites` lists the readers, and `sources` finds the hands in a file, a zip or a folder.
`sheets` is the way in from `formats.reading`.
"""
