package testenv

import "crypto/rand"

// Secret returns a new token of GitHub's shape. It is made at test time, so
// that the repository holds nothing that a scanner would report.
func Secret() string { return "gh" + "p_" + (rand.Text() + rand.Text())[:36] }
