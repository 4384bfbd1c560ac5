"""Table Transformer: it finds tables and their structure. The text stays the page's own."""
