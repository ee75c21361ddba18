"""The operations that any implementation can speak, one record each, and the server that answers them.

`operation` says what a record holds, `operations/` has the records, and `registry` lists them. `server` and
`batches` take requests. The other files are what the records share.
"""
