package store

// Small stores then take the ways that large ones do.
func init() { spareLeaders = 3 }
