package codex

import "strings"

// isIgnoredItem knows the rows and items that say nothing of a session's health.
func isIgnoredItem(itemType string) bool {
	switch itemType {
	case "world_state", "token_usage_record", "security_risk_score", "realtime_item",
		"inter_agent_communication", "inter_agent_communication_metadata", "agent_message",
		"reasoning", "ghost_snapshot", "image_generation_call", "configuration_update",
		"compaction", "compaction_summary", "compaction_trigger", "context_compaction":
		return true
	}
	return false
}

// isIgnoredEvent knows the events that repeat an item, or only change the screen.
func isIgnoredEvent(eventType string) bool {
	switch eventType {
	case "agent_message", "task_complete", "turn_complete", "context_compacted", "plan_update", "turn_diff",
		"exec_command_end", "web_search_end", "image_generation_end", "view_image_tool_call", "undo_completed",
		"item_started", "guardian_assessment", "sub_agent_activity", "warning",
		"thread_settings_applied", "thread_name_updated", "thread_goal_updated", "thread_rolled_back":
		return true
	}
	return strings.HasPrefix(eventType, "agent_reasoning") || strings.HasPrefix(eventType, "collab_") ||
		strings.HasPrefix(eventType, "dynamic_tool_call_") || strings.HasSuffix(eventType, "_begin")
}
