"""What stacks are worth under each model. docs/models.md defines them."""
