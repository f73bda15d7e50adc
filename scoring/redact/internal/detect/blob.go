package detect

import (
	"cmp"
	"fmt"
	"strings"
)

// A shorter payload is a stand-in, as in "base64,iVBOR...".
const minBlobSize = 16

var mediaTypeBytes = alphabetOf(alnumChars + `/+-.;=\`)

// blob matches a data URL, given where its ";base64," stands.
func (s *scanner) blob(at, payload int) {
	mediaType := mediaTypeBytes.startWithin(s.text, at, 128)
	if !hasSuffixFold(s.text[:mediaType], "data:") {
		return
	}
	end := base64Std.end(s.text, payload)
	for strings.HasPrefix(s.text[end:], `\/`) {
		end = base64Std.end(s.text, end+1)
	}
	if end-payload >= minBlobSize {
		s.addOpaque(Blob, mediaType-len("data:"), end)
	}
}

// DescribeBlob returns the note that stands for the text of a Blob span.
func DescribeBlob(url string) string {
	header, payload, _ := strings.Cut(url[len("data:"):], ",")
	mediaType, _, _ := strings.Cut(strings.ReplaceAll(header, `\`, ""), ";")
	size := (len(strings.TrimRight(payload, "=")) - strings.Count(payload, `\`)) * 3 / 4
	return fmt.Sprintf("[%s, %d bytes]", cmp.Or(mediaType, "data"), size)
}
