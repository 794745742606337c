"""Share links and saved experiments: one versioned format, in an address or in a file."""
