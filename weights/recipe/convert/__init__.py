"""Converters from public data sets to SGD-format folders."""
