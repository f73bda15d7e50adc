// Package bridge answers the Hermes plugin: one JSON object in, one out.
package bridge

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/cmd/internal/hosts/nudge"
	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/scoring/redact"
)

const (
	agent          = "hermes"
	maxRequestSize = 1 << 20
)

// A Request is what the plugin asks. Unknown fields are a newer plugin's, and are ignored.
type Request struct {
	Version string `json:"version"`
	Action  string `json:"action"`
	// Home is the active profile's, and PluginHome the one that Hermes started in.
	Home       string `json:"home"`
	PluginHome string `json:"plugin_home"`
	SessionID  string `json:"session_id"`

	Verb        string       `json:"verb"`
	Project     string       `json:"project"`
	Repository  string       `json:"repository"`
	Shown       *shown       `json:"shown"`
	Credentials *credentials `json:"credentials"`
	Plan        *plan        `json:"plan"`
}

// A Reply is the answer. Its texts are redacted.
type Reply struct {
	Version string `json:"version"`
	Text    string `json:"text,omitzero"`
	Error   string `json:"error,omitzero"`
	// Warning tells of a plugin of another version.
	Warning string `json:"warning,omitzero"`
	// Nudging says whether agent.nudge is granted, and Advice is due to the session.
	Nudging bool   `json:"nudging"`
	Advice  string `json:"advice,omitzero"`

	// The plugin hands Shown back with a rating, and Plan with "deep".
	Shown            *shown `json:"shown,omitzero"`
	Plan             *plan  `json:"plan,omitzero"`
	WantsCredentials bool   `json:"wants_credentials,omitzero"`
}

// A Bridge serves the state root of its Env.
type Bridge struct {
	hosts.Env
	// Person returns who a rating is from.
	Person func(*config.Settings) string
}

// A call is one request while it is answered.
type call struct {
	Bridge
	Request
	settings *config.Settings
	scorer   *hosts.Scorer // nil until open is called

	reply Reply
	text  strings.Builder
	out   *terminal.Printer
}

var actions = map[string]func(*call, context.Context) error{
	"turn": (*call).turn, "finalize": (*call).finalize, "sweep": (*call).sweep, "advise": (*call).advise,
	"show": (*call).show, "check": (*call).check, "rate": (*call).rate,
	"notice": (*call).notice, "deep": (*call).deep,
	"trends": (*call).trends, "models": (*call).models, "stats": (*call).stats, "problems": (*call).problems,
	"status": (*call).status, "git": (*call).git,
}

// A refusal is an error that is no failure of vitals', and so stays out of the activity log.
type refusal struct{ error }

func refuse(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

// Answer reads one request. Whatever goes wrong is in the reply, and in the
// activity log, since Hermes may be gone by then.
func (b Bridge) Answer(ctx context.Context, in io.Reader) Reply {
	c := &call{Bridge: b, reply: Reply{Version: b.Version}}
	c.out = terminal.NewPlain(&c.text)
	err := c.run(ctx, in)
	if err == nil {
		c.reply.Text = strings.TrimRight(c.text.String(), "\n")
		return c.reply
	}
	if _, refused := errors.AsType[refusal](err); !refused {
		b.Log(agent, err)
	}
	return Reply{Version: b.Version, Error: c.printable(err.Error())}
}

func (c *call) run(ctx context.Context, in io.Reader) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // its value could quote a log
			err = fmt.Errorf("a fault in vitals at %s, of the type %T", c.Action, cause)
		}
	}()
	decoder := jsontext.NewDecoder(io.LimitReader(in, maxRequestSize), jsontext.AllowInvalidUTF8(true))
	if json.UnmarshalDecode(decoder, &c.Request) != nil { // its error could quote a key
		return errors.New("the bridge takes one JSON request of up to 1 MiB from the Hermes plugin")
	}
	if c.Request.Version != c.Bridge.Version {
		c.reply.Warning = c.printable(fmt.Sprintf(`The plugin is version %.20s and vitals is %s; run "vitals install hermes", then restart Hermes.`,
			c.Request.Version, c.Bridge.Version))
	}
	action := actions[c.Action]
	switch {
	case action == nil:
		return fmt.Errorf("the bridge has no action %.20q. %s", c.Action, c.reply.Warning)
	case !filepath.IsAbs(c.Home):
		return errors.New("the request's home must be an absolute path")
	}
	if c.settings, err = c.Settings(); err != nil {
		return err
	}
	c.reply.Nudging = nudge.Allowed(c.settings)
	defer func() {
		if c.scorer != nil {
			c.scorer.Close()
		}
	}()
	return action(c, ctx)
}

func (c *call) open(ctx context.Context) (err error) {
	c.scorer, err = c.Open(ctx)
	return err
}

// databases lists where the session can be. A gateway keeps the sessions of
// all its profiles in its own home.
func (c *call) databases() (paths []string) {
	for _, home := range slices.Compact([]string{c.Home, c.PluginHome}) {
		path := filepath.Join(home, "state.db")
		if _, err := os.Stat(path); filepath.IsAbs(home) && !errors.Is(err, os.ErrNotExist) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (c *call) printable(text string) string {
	var options redact.Options
	if c.settings != nil {
		options = c.settings.Redact
	}
	redactor, err := redact.New(options)
	if err != nil {
		return err.Error()
	}
	return redactor.Text(terminal.Clean(strings.TrimSpace(text)))
}

// say adds a line that is not wrapped, so that a command in it can be copied.
func (c *call) say(format string, args ...any) {
	fmt.Fprintln(&c.text, c.printable(fmt.Sprintf(format, args...)))
}
