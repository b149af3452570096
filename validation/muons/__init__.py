"""The comparisons of muons."""
