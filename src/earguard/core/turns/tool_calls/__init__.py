"""What becomes of the model's tool calls: held for a yes, released, run or withheld."""
