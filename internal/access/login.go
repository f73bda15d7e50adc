package access

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/vitals/vitals/internal/store"
)

// LoginLifetime is how long a browser stays logged in.
const LoginLifetime = 30 * 24 * time.Hour

// Login trades a token's secret for a cookie's value, so that the browser never
// keeps the token. It returns ErrUnknown for a wrong secret.
func (k *Keeper) Login(ctx context.Context, secret string) (cookie string, err error) {
	token, err := k.Authenticate(ctx, secret)
	if err != nil {
		return "", err
	}
	cookie = rand.Text()
	return cookie, k.store.SaveLogin(ctx, store.Login{
		Hash: hash(cookie), TokenName: token.Name, Proof: hash(cookie + hash(secret)), ExpiresAt: time.Now().Add(LoginLifetime),
	})
}

// Resume returns the token that a cookie was given for, or ErrUnknown.
func (k *Keeper) Resume(ctx context.Context, cookie string) (Token, error) {
	login, err := k.store.LoginByHash(ctx, hash(cookie))
	current := store.Token{Name: settingName, Role: string(Admin), Hash: k.settingHash}
	if err == nil && login.TokenName != settingName {
		current, err = k.store.TokenByName(ctx, login.TokenName)
	}
	switch {
	case errors.Is(err, store.ErrNotFound), err == nil && !same(login.Proof, hash(cookie+current.Hash)):
		return Token{}, ErrUnknown
	case err != nil:
		return Token{}, err
	}
	return Token{current.Name, Role(current.Role)}, nil
}

// Logout ends a cookie's login.
func (k *Keeper) Logout(ctx context.Context, cookie string) error {
	return k.store.DeleteLogin(ctx, hash(cookie))
}
