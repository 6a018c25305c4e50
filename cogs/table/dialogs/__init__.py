"""The private messages beside a table. They read a snapshot, and take no lock."""
