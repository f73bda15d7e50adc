// Package access says who may use the server: named tokens with roles, and the
// logins that browsers get for them.
package access

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/vitals/vitals/internal/store"
)

const (
	// settingName is the name of the token that the settings give.
	settingName  = "environment"
	maxNameBytes = 40
)

var (
	// ErrUnknown is the answer to a secret or a cookie that is wrong, revoked or expired.
	ErrUnknown = errors.New("the token is unknown or revoked")
	// ErrInvalid is wrapped by the error for a name or a role that a token can't have.
	ErrInvalid = errors.New("can't make that token")
)

func isName(name string) bool {
	isBarred := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.@+-", r)
	}
	return strings.Trim(name, ".") != "" && name[0] != '-' && len(name) <= maxNameBytes && !strings.ContainsFunc(name, isBarred)
}

// A Token is whoever presented its secret.
type Token struct {
	Name string
	Role Role
}

// A Keeper makes and checks tokens. It asks the store each time, so that a
// revocation holds at once on every server.
type Keeper struct {
	store       *store.Store
	settingHash string
	// verified has the tokens that were good when last checked, by their hash.
	verified sync.Map
}

// NewKeeper returns a keeper that also takes adminSecret, unless that is empty.
func NewKeeper(s *store.Store, adminSecret string) *Keeper {
	k := &Keeper{store: s}
	if adminSecret != "" {
		k.settingHash = hash(adminSecret)
	}
	return k
}

// A secret has 130 random bits, so a slow hash would add nothing.
func hash(secret string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(secret))) }

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// Issued is a new token with its secret, which nothing can show again.
type Issued struct {
	store.Token
	Secret string `json:"token"`
}

// Check says why no token can have this name or role, or returns nil.
func Check(name string, role Role) error {
	switch {
	case !isName(name):
		return fmt.Errorf("%w: a name has 1 to 40 letters, digits and _ . @ + -", ErrInvalid)
	case name == settingName:
		return fmt.Errorf("%w: %q is the name of VITALS_TOKEN", ErrInvalid, name)
	case !slices.Contains(Roles(), role):
		return fmt.Errorf("%w: it needs a role, one of ingest, read, review and admin", ErrInvalid)
	}
	return nil
}

// Create makes a token.
func (k *Keeper) Create(ctx context.Context, name string, role Role) (Issued, error) {
	if err := Check(name, role); err != nil {
		return Issued{}, err
	}
	secret := "vitals_" + rand.Text()
	token := store.Token{Name: name, Role: string(role), Hash: hash(secret), CreatedAt: time.Now().UTC().Truncate(time.Millisecond)}
	return Issued{token, secret}, k.store.SaveToken(ctx, token)
}

// Revoke ends a token and its logins, or returns store.ErrNotFound.
func (k *Keeper) Revoke(ctx context.Context, name string) error {
	if !isName(name) {
		return store.ErrNotFound
	}
	return k.store.RevokeToken(ctx, name)
}

// HasAdmin reports whether anybody can manage the server.
func (k *Keeper) HasAdmin(ctx context.Context) (bool, error) {
	tokens, err := k.store.Tokens(ctx)
	isAdmin := func(t store.Token) bool { return Role(t.Role) == Admin && t.RevokedAt == nil }
	return k.settingHash != "" || slices.ContainsFunc(tokens, isAdmin), err
}

// Authenticate returns the token that has this secret, or ErrUnknown. While the
// database is away it goes by the last check, so that metrics can still say so.
func (k *Keeper) Authenticate(ctx context.Context, secret string) (Token, error) {
	digest := hash(secret)
	if same(digest, k.settingHash) {
		return Token{settingName, Admin}, nil
	} else if secret == "" {
		return Token{}, ErrUnknown
	}
	stored, err := k.store.TokenByHash(ctx, digest)
	token := Token{stored.Name, Role(stored.Role)}
	switch last, known := k.verified.Load(digest); {
	case err == nil:
		k.verified.Store(digest, token)
	case errors.Is(err, store.ErrNotFound):
		k.verified.Delete(digest)
		return Token{}, ErrUnknown
	case known && store.IsAway(err):
		return last.(Token), nil
	}
	return token, err
}
