package tracefile

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Encode returns the one text that stands for the content, and its hash. It
// leaves out the log's path, and refuses what Decode would.
func Encode(c *Content) (text []byte, hash string, err error) {
	// The head comes first and is known last, but its length never changes.
	room := len(head(hashOf(nil)))
	out := bytes.NewBuffer(make([]byte, room))
	lines := jsontext.NewEncoder(out, json.Deterministic(true))

	if err := json.MarshalEncode(lines, aboutLine{len(c.Parts), c.Weights, c.Replay}); err != nil {
		return nil, "", err
	}
	for _, part := range c.Parts {
		if err := encodePart(lines, part); err != nil {
			return nil, "", fmt.Errorf("session %s: %w", part.Session.ID, err)
		}
	}
	text = out.Bytes()
	hash = hashOf(text[room:])
	if copy(text, head(hash)); !fits(text) {
		return nil, "", ErrTooLarge
	}
	return text, hash, nil
}

// encodePart writes times in UTC, since a reader may give them in the machine's zone.
func encodePart(lines *jsontext.Encoder, part Part) error {
	if err := CheckSession(part.Session); err != nil {
		return err
	}
	line := sessionLine{Session: *part.Session, Events: len(part.Session.Events), Verdict: part.Verdict, Result: part.Score}
	line.Source, line.Started, line.Ended = "", line.Started.UTC(), line.Ended.UTC()
	if err := json.MarshalEncode(lines, &line); err != nil {
		return err
	}
	for _, event := range part.Session.Events {
		event.Time = event.Time.UTC()
		if err := json.MarshalEncode(lines, &event); err != nil {
			return err
		}
	}
	return nil
}

func head(hash string) string { return fmt.Sprintf("{%q:%d,\"sha256\":%q}\n", Mark, version, hash) }

func hashOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}
