// Package hosts knows the words that agents put into prompts and results. They
// are still there when a conversation is converted to another format.
package hosts
