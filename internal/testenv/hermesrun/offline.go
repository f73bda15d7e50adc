package hermesrun

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// ModelName is the model that the sessions record.
const ModelName = "scripted"

// offlineConfig switches off what downloads, and what asks the model on the side.
const offlineConfig = `model: {provider: custom, base_url: %q, default: %q, api_key: %q, context_length: 128000}
security: {tirith_enabled: false, allow_lazy_installs: false}
model_catalog: {enabled: false}
curator: {enabled: false}
auxiliary: {title_generation: {enabled: false}}
approvals: {mode: manual}
`

// Configure writes the profile's config.yaml afresh, with the further
// top-level keys in extraYAML, such as "plugins: {enabled: [vitals]}".
func (h *Hermes) Configure(t testing.TB, extraYAML string) {
	t.Helper()
	h.write(t, "config.yaml", fmt.Sprintf(offlineConfig, h.ModelURL+"/v1", ModelName, h.Key())+extraYAML+"\n")
}

func (h *Hermes) environment() []string {
	return append([]string{
		"HOME=" + h.UserHome,
		"HERMES_HOME=" + h.Home,
		"TMPDIR=" + h.UserHome,
		"PATH=" + strings.Join([]string{filepath.Dir(h.program), "/usr/bin", "/bin"}, string(os.PathListSeparator)),
		"LANG=C.UTF-8",
		"TERM=dumb",
		"NO_COLOR=1",
		"HERMES_DISABLE_LAZY_INSTALLS=1",
		"HERMES_SKIP_NODE_BOOTSTRAP=1",
		"AWS_EC2_METADATA_DISABLED=true",
		// No setting stops the update check or the lists of models and prices.
		// As their proxy, the scripted model refuses them.
		"HTTP_PROXY=" + h.ModelURL,
		"HTTPS_PROXY=" + h.ModelURL,
		"NO_PROXY=127.0.0.1",
	}, h.Env...)
}
