package hermesrun

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"sync"
	"testing"
	"time"
)

//go:embed testdata/gateway.py
var gatewayScript string

// A Gateway is Hermes' real gateway, in which any number of chats run at once.
type Gateway struct {
	t  testing.TB
	in io.Writer

	mu    sync.Mutex
	chats map[string]*Chat
	ended chan struct{}
}

// A Chat is one person's conversation with the gateway.
type Chat struct {
	gateway       *Gateway
	name, profile string
	replies       chan string
	asides        []string
}

// Gateway starts one for the length of the test. It also serves the other profiles.
func (h *Hermes) Gateway(t testing.TB, others ...*Hermes) *Gateway {
	t.Helper()
	args := []string{"-c", gatewayScript}
	for _, other := range others {
		args = append(args, other.profile)
	}
	for _, profile := range append(others, h) {
		profile.write(t, ".env", "GATEWAY_ALLOW_ALL_USERS=true\n")
	}
	ctx, cancel := context.WithCancel(context.Background())
	cmd := h.Python(ctx, args...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	g := &Gateway{t: t, in: in, chats: map[string]*Chat{}, ended: make(chan struct{})}
	go g.listen(out)
	t.Cleanup(func() {
		cancel()
		if _ = cmd.Wait(); t.Failed() {
			t.Logf("the gateway printed:\n%s", &stderr)
		}
	})
	return g
}

func (g *Gateway) listen(out io.Reader) {
	defer close(g.ended)
	for decoder := json.NewDecoder(out); ; {
		var line struct {
			Chat, Text string
			Aside      bool
		}
		if decoder.Decode(&line) != nil {
			return
		}
		g.mu.Lock()
		if chat := g.chats[line.Chat]; chat != nil && line.Aside {
			chat.asides = append(chat.asides, line.Text)
		} else if chat != nil {
			chat.replies <- line.Text
		}
		g.mu.Unlock()
	}
}

// Chat opens a chat that is routed to a profile, or for "" to the gateway's own.
func (g *Gateway) Chat(name, profile string) *Chat {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.chats[name] = &Chat{gateway: g, name: name, profile: profile, replies: make(chan string, 1)}
	return g.chats[name]
}

// Send types a message, and doesn't wait. A chat has one unanswered at a time.
func (c *Chat) Send(text string) {
	c.gateway.t.Helper()
	if err := json.NewEncoder(c.gateway.in).Encode(object{"chat": c.name, "profile": c.profile, "text": text}); err != nil {
		c.gateway.t.Fatal(err)
	}
}

// Reply waits for the answer to the last message.
func (c *Chat) Reply() string {
	c.gateway.t.Helper()
	select {
	case reply := <-c.replies:
		return reply
	case <-c.gateway.ended:
		c.gateway.t.Fatal("the gateway has ended")
	case <-time.After(commandTimeout):
		c.gateway.t.Fatalf("the chat %s got no reply", c.name)
	}
	return ""
}

// Ask is Send and Reply.
func (c *Chat) Ask(text string) string {
	c.gateway.t.Helper()
	c.Send(text)
	return c.Reply()
}

// Asides returns what the chat has been sent besides the replies.
func (c *Chat) Asides() string {
	c.gateway.mu.Lock()
	defer c.gateway.mu.Unlock()
	return strings.Join(c.asides, "\n")
}
