"""Defines the workloads' networks, in a module for each group, and writes them in the form that each engine reads."""
