"""Tables of stacks and prizes, as spreadsheets save them and as people paste them.

Every line and cell is used, named in a note as left out, or refused; `account` words those notes and refusals.

`text` is the way in, and `sections` parts the players from any list of prizes. A table with named columns is read by
`delimited`, with `header`, `rows`, `odd_rows` and `place_columns`; `workbook` turns xlsx into such a table. A list is
read by `pasted_stacks` or `pasted_prizes`: `lines` takes each line apart, and `shapes` and `blocks` say which belong.
"""
