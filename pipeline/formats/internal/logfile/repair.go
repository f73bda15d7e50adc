package logfile

import "bytes"

// withoutNUL drops raw NUL bytes, which JSON forbids. A crash leaves runs of
// them in a file, and tool output brings single ones.
func withoutNUL(data []byte) []byte {
	if bytes.IndexByte(data, 0) < 0 {
		return data
	}
	return bytes.ReplaceAll(data, []byte{0}, nil)
}

// withoutNaN puts null for the NaN and Infinity that Python writes into JSON.
// It reports whether there were any.
func withoutNaN(data []byte) ([]byte, bool) {
	if !bytes.Contains(data, []byte("NaN")) && !bytes.Contains(data, []byte("Infinity")) {
		return data, false
	}
	var repaired []byte
	copied, inString := 0, false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '"':
			inString = !inString
		case c == '\\':
			i++
		case !inString:
			if n := nonNumberLength(data[i:]); n > 0 {
				repaired = append(append(repaired, data[copied:i]...), "null"...)
				copied, i = i+n, i+n-1
			}
		}
	}
	if repaired == nil {
		return data, false
	}
	return append(repaired, data[copied:]...), true
}

func nonNumberLength(data []byte) int {
	for _, word := range []string{"NaN", "Infinity", "-Infinity"} {
		if bytes.HasPrefix(data, []byte(word)) {
			return len(word)
		}
	}
	return 0
}
