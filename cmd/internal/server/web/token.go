package web

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/vitals/vitals/internal/access"
)

// Bearer returns the token of a request's Authorization header.
func (b *Backend) Bearer(r *http.Request) (access.Token, error) {
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return access.Token{}, Fail(http.StatusUnauthorized, "a token is needed; send it in the header Authorization, after the word Bearer")
	}
	const patience = 3 * time.Second // well inside a scraper's
	ctx, cancel := context.WithTimeout(r.Context(), patience)
	defer cancel()
	return b.Keeper.Authenticate(ctx, strings.TrimSpace(secret))
}

// Permit returns a failure unless the token may do what needs the role.
func Permit(token access.Token, needed access.Role) error {
	if !token.Role.Allows(needed) {
		return Fail(http.StatusForbidden, "this needs the role %s, and %s has the role %s", needed, token.Name, token.Role)
	}
	return nil
}
