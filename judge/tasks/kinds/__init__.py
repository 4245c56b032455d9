"""How a program meets a test: one module for each kind of task, and table.py to list them."""
