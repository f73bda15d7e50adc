package store

// nameOf digests what a session is known by.
func nameOf(agent, id, parentID string) string { return digest(kinOf(agent), id, parentID) }

// kinOf counts the model APIs as one agent. A home-made log can pass for
// OpenAI's until its first tool call, and must not become a second session then.
func kinOf(agent string) string {
	if agent == "anthropic" || agent == "openai-responses" {
		return "openai"
	}
	return agent
}
