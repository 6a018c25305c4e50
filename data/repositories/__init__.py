"""SQL queries and writes, one module for each kind of stored data."""
