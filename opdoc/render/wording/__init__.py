"""Facts as sentences, for the site, the terminal and the reports alike."""
