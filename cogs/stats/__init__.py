"""The /stats command and its charts."""
