package dashboard

import (
	"net/http"

	"github.com/vitals/vitals/cmd/internal/server/web"
)

// New returns the handler.
func New(*web.Backend) http.Handler { return http.NotFoundHandler() }
