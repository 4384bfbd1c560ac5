"""gridwright inside other tools: loaders for retrieval, and a server for agents."""
