package access

import (
	"errors"
	"testing"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/internal/testenv"
)

func TestALoginLastsNoLongerThanItsVeryToken(t *testing.T) {
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) {
		ctx := t.Context()
		must := func(err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
		}
		s, err := store.Open(ctx, store.Location{Dir: db.Root, URL: db.URL})
		must(err)
		defer s.Close()
		k := NewKeeper(s, "first")
		issued, err := k.Create(ctx, "reader", Read)
		must(err)

		for _, c := range []struct {
			name, secret string
			end          func(cookie string) error
		}{
			{"logout", issued.Secret, func(cookie string) error { return k.Logout(ctx, cookie) }},
			{"expiry", issued.Secret, func(string) error { return db.Try(t, `UPDATE logins SET expires_at = 1`) }},
			{"a new token of that name", issued.Secret, func(string) error {
				must(k.Revoke(ctx, "reader"))
				_, err := k.Create(ctx, "reader", Admin)
				return err
			}},
			{"another setting", "first", func(string) error { k = NewKeeper(s, "second"); return nil }},
			{"no setting", "second", func(string) error { k = NewKeeper(s, ""); return nil }},
		} {
			cookie, err := k.Login(ctx, c.secret)
			must(err)
			_, err = k.Resume(ctx, cookie)
			must(errors.Join(err, c.end(cookie)))
			if token, err := k.Resume(ctx, cookie); !errors.Is(err, ErrUnknown) {
				t.Errorf("after %s: %v, %v", c.name, token, err)
			}
		}
		if _, err := k.Login(ctx, ""); !errors.Is(err, ErrUnknown) {
			t.Errorf("an empty secret: %v", err)
		}
	})
}
