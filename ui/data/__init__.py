"""Points, and where they come from: a sample, a file or an edit."""
