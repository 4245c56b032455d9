"""What the loaders of other judges' packages share."""
