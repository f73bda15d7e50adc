package server

import (
	"errors"
	"net/http"

	"github.com/vitals/vitals/cmd/internal/server/web"
	"github.com/vitals/vitals/internal/access"
	"github.com/vitals/vitals/internal/store"
)

func (c *call) listTokens() error {
	tokens, err := c.Store.Tokens(c.ctx)
	if err != nil {
		return err
	}
	return c.answer(http.StatusOK, map[string][]store.Token{"tokens": tokens})
}

func (c *call) createToken() error {
	var body struct {
		Name string      `json:"name"`
		Role access.Role `json:"role"`
	}
	if err := c.decode(&body); err != nil {
		return err
	}
	issued, err := c.Keeper.Create(c.ctx, body.Name, body.Role)
	if err != nil {
		return err
	}
	c.Log.Info("made a token", "name", issued.Name, "role", issued.Role, "by", c.token.Name)
	return c.answer(http.StatusCreated, issued)
}

func (c *call) revokeToken() error {
	name := c.r.PathValue("name")
	if err := c.Keeper.Revoke(c.ctx, name); errors.Is(err, store.ErrNotFound) {
		return web.Fail(http.StatusNotFound, "no token of that name is in use")
	} else if err != nil {
		return err
	}
	c.Log.Info("revoked a token", "name", name, "by", c.token.Name)
	c.w.WriteHeader(http.StatusNoContent)
	return nil
}
