package store

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// ErrNameTaken says that a token of that name is in use.
var ErrNameTaken = errors.New("a token of that name exists")

// A Token is a named secret's record.
type Token struct {
	Name      string     `json:"name"`
	Role      string     `json:"role"`
	CreatedAt time.Time  `json:"created_at"`
	RevokedAt *time.Time `json:"revoked_at"`
	Hash      string     `json:"-"`
}

// SaveToken adds a token, unless its name is taken.
func (s *Store) SaveToken(ctx context.Context, t Token) error {
	outcome, err := s.writer.ExecContext(ctx, `INSERT INTO tokens (hash, name, role, created_at) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
		t.Hash, t.Name, t.Role, t.CreatedAt.UnixMilli())
	return unlessWritten(outcome, err, ErrNameTaken)
}

// RevokeToken ends the token of that name, or returns ErrNotFound.
func (s *Store) RevokeToken(ctx context.Context, name string) error {
	outcome, err := s.writer.ExecContext(ctx, `UPDATE tokens SET revoked_at = $2 WHERE name = $1 AND revoked_at IS NULL`, name, time.Now().UnixMilli())
	return unlessWritten(outcome, err, ErrNotFound)
}

func unlessWritten(outcome sql.Result, err, otherwise error) error {
	if err != nil {
		return err
	}
	if written, err := outcome.RowsAffected(); err != nil || written > 0 {
		return err
	}
	return otherwise
}

// Tokens returns all tokens, the revoked ones too, the oldest first.
func (s *Store) Tokens(ctx context.Context) ([]Token, error) { return s.tokens(ctx, `TRUE`) }

// TokenByHash returns a token that is in use, or ErrNotFound.
func (s *Store) TokenByHash(ctx context.Context, hash string) (Token, error) {
	return only(s.tokens(ctx, `hash = $1 AND revoked_at IS NULL`, hash))
}

// TokenByName returns a token that is in use, or ErrNotFound.
func (s *Store) TokenByName(ctx context.Context, name string) (Token, error) {
	return only(s.tokens(ctx, `name = $1 AND revoked_at IS NULL`, name))
}

func only(tokens []Token, err error) (Token, error) {
	if err != nil {
		return Token{}, err
	} else if len(tokens) == 0 {
		return Token{}, ErrNotFound
	}
	return tokens[0], nil
}

func (s *Store) tokens(ctx context.Context, condition string, args ...any) (all []Token, err error) {
	query := `SELECT hash, name, role, created_at, revoked_at FROM tokens WHERE ` + condition + ` ORDER BY created_at, name`
	err = eachRow(ctx, s.reader, query, args, func(rows *sql.Rows) error {
		var t Token
		err := rows.Scan(&t.Hash, &t.Name, &t.Role, intoTime(&t.CreatedAt), intoOptionalTime(&t.RevokedAt))
		all = append(all, t)
		return err
	})
	return all, err
}

// A Login is a browser's.
type Login struct {
	Hash, TokenName, Proof string
	ExpiresAt              time.Time
}

// SaveLogin adds a login, and removes those that have expired.
func (s *Store) SaveLogin(ctx context.Context, l Login) error {
	if _, err := s.writer.ExecContext(ctx, `DELETE FROM logins WHERE expires_at <= $1`, time.Now().UnixMilli()); err != nil {
		return err
	}
	_, err := s.writer.ExecContext(ctx, `INSERT INTO logins (hash, token_name, proof, expires_at) VALUES ($1, $2, $3, $4)`,
		l.Hash, l.TokenName, l.Proof, l.ExpiresAt.UnixMilli())
	return err
}

// LoginByHash returns a login that hasn't expired, or ErrNotFound.
func (s *Store) LoginByHash(ctx context.Context, hash string) (Login, error) {
	l := Login{Hash: hash}
	err := s.reader.QueryRowContext(ctx, `SELECT token_name, proof, expires_at FROM logins WHERE hash = $1 AND expires_at > $2`,
		hash, time.Now().UnixMilli()).Scan(&l.TokenName, &l.Proof, intoTime(&l.ExpiresAt))
	return l, orNotFound(err)
}

// DeleteLogin removes a login, if it is there.
func (s *Store) DeleteLogin(ctx context.Context, hash string) error {
	_, err := s.writer.ExecContext(ctx, `DELETE FROM logins WHERE hash = $1`, hash)
	return err
}
