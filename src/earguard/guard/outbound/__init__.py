"""What the driver asks of the operator's own servers and functions: rulings, and the running of tools."""
