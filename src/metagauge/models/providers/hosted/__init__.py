"""Models behind an HTTP API: OpenAI and compatible servers, Anthropic and Gemini."""
