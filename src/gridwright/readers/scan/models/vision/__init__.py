"""A vision model behind an OpenAI-compatible chat API, used only where the user names one."""
