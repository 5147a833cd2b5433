"""The language server. One thread speaks to the client, and one for each folder checks."""
