package store_test

import (
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/expect"
)

func TestOpeningToReadCreatesNothing(t *testing.T) {
	t.Parallel()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) {
		if _, err := store.OpenExisting(t.Context(), locationOf(db)); !errors.Is(err, store.ErrNoStore) {
			t.Errorf("got %v", err)
		}
		expect.Equal(t, db.Tables(t), nil)
		if _, err := os.Stat(db.Root); err == nil {
			t.Error("the root was created")
		}
	})
}

func TestARefusedConnectionSaysWhatToMend(t *testing.T) {
	t.Parallel()
	db := testenv.Postgres(t)
	for advice, spoil := range map[string]func(*url.URL){
		"create it":      func(u *url.URL) { u.Path += "_absent" },
		"check the user": func(u *url.URL) { u.User = url.UserPassword("nobody", "wrong") },
	} {
		address, err := url.Parse(db.URL)
		expect.NoError(t, err)
		spoil(address)
		at := locationOf(db)
		at.URL = address.String()
		if _, err := store.OpenExisting(t.Context(), at); err == nil || !strings.Contains(err.Error(), advice) {
			t.Errorf("want %q in %v", advice, err)
		}
	}
}

func TestFirstStartsAtOnceAllSucceed(t *testing.T) {
	t.Parallel()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) {
		var starts sync.WaitGroup
		for range 6 {
			starts.Go(func() {
				if s, err := store.Open(t.Context(), locationOf(db)); err != nil {
					t.Error(err)
				} else {
					s.Close()
				}
			})
		}
		starts.Wait()
		expect.Equal(t, db.Rows(t, `SELECT count(*) FROM vitals_schema WHERE version_id = 1`), []string{"1"})
	})
}

func TestRootCanHaveAnyName(t *testing.T) {
	t.Parallel()
	db := testenv.Database{Root: filepath.Join(t.TempDir(), "my state #1 100% é")}
	s, err := store.Open(t.Context(), locationOf(db))
	expect.NoError(t, err)
	defer s.Close()
	expect.Equal(t, db.Rows(t, `SELECT count(*) FROM sessions`), []string{"0"})
}

func TestFailedTransactionLeavesNothing(t *testing.T) {
	t.Parallel()
	withStore(t, func(t *testing.T, f fixture) {
		failure := errors.New("disk full")
		err := f.InTx(t.Context(), func(tx *sql.Tx) error {
			expect.NoError(t, f.SaveLogStamps(t.Context(), tx, map[string]string{"log": "stamp"}))
			return failure
		})
		expect.Equal(t, errors.Is(err, failure), true)
		stamps, err := f.LogStamps(t.Context(), []string{"log"})
		expect.NoError(t, err)
		expect.Equal(t, len(stamps), 0)
	})
}

func TestAwkwardTextIsStoredOnBothEngines(t *testing.T) {
	t.Parallel()
	withStore(t, func(t *testing.T, f fixture) {
		var random strings.Builder // PostgreSQL would compress a repetitive id into its index
		for range 300 {
			random.WriteString(strings.ToLower(testenv.Secret()[4:20]) + " ")
		}
		s := talk(random.String(), "nul \x00, half an emoji \xed\xa0\xbd, '; --", "007")
		s.ParentID, s.Model, s.Dir = "of "+random.String(), "m\x00\xff", `C:\wörk\shop\`
		found := f.find(f.add(s, 61.3))
		expect.Equal(t, *found.Score, 61.3)
		expect.Equal(t, found.Project, "shop")
		expect.Equal(t, f.find(found.ID).Key, found.Key)
	})
}
