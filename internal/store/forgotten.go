package store

import "context"

// IsForgotten reports whether Save would leave a session out.
func (s *Store) IsForgotten(ctx context.Context, in *Incoming) (bool, error) {
	tx, err := s.reader.BeginTx(ctx, nil)
	if err != nil {
		return false, err
	}
	defer tx.Rollback() //nolint:errcheck // it wrote nothing
	return isForgotten(ctx, newBatchTx(tx), in)
}
