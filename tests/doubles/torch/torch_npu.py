"""Importing it is all that a program does."""
