"""The typed `day:` and `time:` options, in German and English. `start` is the entry point.

Babel supplies the names of days and months. Its parsers are not used, because they read any
digits in a text and guess where the input is ambiguous.
"""
