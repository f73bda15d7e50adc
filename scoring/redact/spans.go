package redact

import (
	"cmp"
	"slices"

	"github.com/vitals/vitals/scoring/redact/internal/detect"
)

// disjoint returns the ranges to replace, in order. Secrets that overlap
// become one, so that no part of either is left. A marker is never replaced,
// and a blob is replaced whole: both are cut out of any secret that they touch.
func disjoint(spans []detect.Span) []detect.Span {
	var secrets, fixed []detect.Span
	for _, span := range spans {
		if span.IsSecret() {
			secrets = append(secrets, span)
		} else {
			fixed = append(fixed, span)
		}
	}
	secrets = merge(secrets)

	var out []detect.Span
	slices.SortFunc(fixed, byStart)
	for _, f := range fixed {
		for len(secrets) > 0 && secrets[0].Start < f.End {
			secret := &secrets[0]
			if secret.Start < f.Start {
				out = append(out, detect.Span{Start: secret.Start, End: min(secret.End, f.Start), Kind: secret.Kind})
			}
			if secret.End > f.End {
				secret.Start = f.End
				break
			}
			secrets = secrets[1:]
		}
		if f.Kind == detect.Blob {
			out = append(out, f)
		}
	}
	return append(out, secrets...)
}

// merge sorts spans and joins those that overlap, in place.
func merge(spans []detect.Span) []detect.Span {
	slices.SortStableFunc(spans, byStart)
	merged := spans[:0]
	for _, span := range spans {
		if len(merged) == 0 || span.Start >= merged[len(merged)-1].End {
			merged = append(merged, span)
			continue
		}
		last := &merged[len(merged)-1]
		last.End = max(last.End, span.End)
		if span.Shaped && !last.Shaped {
			last.Kind, last.Shaped = span.Kind, true
		}
	}
	return merged
}

func byStart(a, b detect.Span) int { return cmp.Compare(a.Start, b.Start) }
