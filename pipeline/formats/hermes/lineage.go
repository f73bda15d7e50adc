package hermes

import (
	"cmp"
	"slices"
	"time"
)

// handoverSlack allows for a gateway that writes a continuation a moment before
// it closes the parent.
const handoverSlack = 5 * time.Second

// A chain is the records of one conversation, oldest first. It has several
// where compaction went on in a child instead of in place.
type chain struct {
	ids []string
	// parentID is set for a subagent, to the first id of its parent's chain.
	parentID string
}

// chainsOf puts each record in one chain, and orders the chains by their start.
func chainsOf(headers []header) []chain {
	slices.SortFunc(headers, func(a, b header) int {
		return cmp.Or(a.Started.At.Compare(b.Started.At), cmp.Compare(a.ID, b.ID))
	})
	byID := make(map[string]*header, len(headers))
	for i := range headers {
		byID[headers[i].ID] = &headers[i]
	}

	var chains []chain
	chainOf := make(map[string]int, len(headers))
	var place func(h *header) int
	place = func(h *header) int {
		if i, ok := chainOf[h.ID]; ok {
			return i
		}
		i := -1
		chainOf[h.ID] = i // ends a cycle of parents
		if parent := byID[h.ParentID]; parent != nil && h.continues(parent) {
			i = place(parent)
		}
		if i < 0 {
			i, chains = len(chains), append(chains, chain{parentID: h.delegator()})
		}
		chainOf[h.ID], chains[i].ids = i, append(chains[i].ids, h.ID)
		return i
	}
	for i := range headers {
		place(&headers[i])
	}

	for i := range chains {
		if parent, ok := chainOf[chains[i].parentID]; ok && chains[i].parentID != "" {
			chains[i].parentID = chains[parent].ids[0]
		}
	}
	return chains
}

// continues reports whether h carries on the parent's conversation.
func (h *header) continues(parent *header) bool {
	return parent.isCompacted() && h.mayContinue() &&
		(h.Source != "subagent" || parent.Source == "subagent") &&
		!h.Started.At.Before(parent.Ended.At.Add(-handoverSlack))
}

func (h *header) isCompacted() bool { return h.EndReason == "compression" }

// mayContinue reports whether h is a child of no other kind. A continuation
// inherits its parent's marks, so only a mark that names the parent counts.
func (h *header) mayContinue() bool {
	return h.ParentID != "" && !slices.Contains([]string{h.Origin.branchedFrom, h.Origin.delegatedBy, h.Origin.resetFrom}, h.ParentID)
}

// delegator returns the id of the record that started this one as a subagent.
func (h *header) delegator() string {
	if h.Source == "subagent" {
		return cmp.Or(h.Origin.delegatedBy, h.ParentID)
	}
	return h.Origin.delegatedBy
}
