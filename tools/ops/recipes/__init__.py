"""What tools/ops/record.py records, in a file for each family of ops. CONTRIBUTING.md says how to add to them."""
