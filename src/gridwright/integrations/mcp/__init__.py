"""A Model Context Protocol server, through which an agent reads tables."""
