"""The operations that any implementation can speak, one record each, and the server that answers them."""
