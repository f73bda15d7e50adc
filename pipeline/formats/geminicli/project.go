package geminicli

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"

	"github.com/vitals/vitals/scoring/session"
)

// locate returns what a log's place says: <project>/chats/[<parent id>/]<log>.
func locate(path string) (projectRoot, parentID string) {
	if path == "" {
		return "", ""
	}
	absolute, _ := filepath.Abs(path) // without it, the place says nothing
	chats := filepath.Dir(absolute)
	if above := filepath.Dir(chats); filepath.Base(above) == "chats" {
		chats, parentID = above, filepath.Base(chats)
	}
	const maxPathBytes = 4096
	marker := filepath.Join(filepath.Dir(chats), ".project_root")
	if info, err := os.Lstat(marker); filepath.Base(chats) == "chats" && err == nil && info.Mode().IsRegular() && info.Size() <= maxPathBytes {
		root, _ := os.ReadFile(marker) // the session is whole without it
		projectRoot = strings.TrimSpace(string(root))
	}
	return strings.ToValidUTF8(projectRoot, "\ufffd"), strings.ToValidUTF8(parentID, "\ufffd")
}

// rootWithHash finds the project's folder among the paths that the session
// names. Older versions record only its SHA-256.
func rootWithHash(events []session.Event, hash string) string {
	const maxEvents, maxBytes = 200, 500
	for i := range events[:min(len(events), maxEvents)] {
		texts := []string{events[i].Text}
		for _, arg := range events[i].Args {
			texts = append(texts, arg.Value)
		}
		for _, text := range texts {
			for word := range strings.FieldsSeq(text[:min(len(text), maxBytes)]) {
				if root := folderWithHash(strings.Trim(word, "\"'`().,:"), hash); root != "" {
					return root
				}
			}
		}
	}
	return ""
}

func folderWithHash(path, hash string) string {
	if !strings.HasPrefix(path, "/") && !strings.Contains(path, `:\`) {
		return ""
	}
	for ; path != ""; path = path[:max(strings.LastIndexAny(path, `/\`), 0)] {
		if sum := sha256.Sum256([]byte(path)); hex.EncodeToString(sum[:]) == hash {
			return path
		}
	}
	return ""
}
