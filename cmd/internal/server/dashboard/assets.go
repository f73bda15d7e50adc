package dashboard

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"sync"
	"time"
)

//go:embed assets/icon.svg styles/*.css templates/*.html
var files embed.FS

type asset struct {
	contentType, version string
	content              []byte
}

var assets = sync.OnceValue(func() map[string]asset {
	return map[string]asset{
		"style.css": joinFiles("styles/*.css", "text/css; charset=utf-8"),
		"icon.svg":  joinFiles("assets/icon.svg", "image/svg+xml"),
	}
})

func joinFiles(pattern, contentType string) asset {
	a := asset{contentType: contentType}
	for _, name := range must(fs.Glob(files, pattern)) {
		a.content = append(a.content, must(files.ReadFile(name))...)
	}
	a.version = fmt.Sprintf("%x", sha256.Sum256(a.content))[:12]
	return a
}

// must is for the embedded files, which every test of the pages reads.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// assetPath changes with the content, so a browser can keep an asset for good.
func assetPath(name string) string { return "/assets/" + name + "?v=" + assets()[name].version }

func (a asset) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", a.contentType)
	if r.URL.Query().Get("v") == a.version {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(a.content))
}
