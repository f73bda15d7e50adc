package scored

// ReplayAgent is the agent of a session that a replay made. Nobody had that
// session, so the store leaves it out, and it can't pass for its original.
const ReplayAgent = "vitals-replay"
