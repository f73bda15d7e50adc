package mcp

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const lastAnswersWait = 15 * time.Second

// A patientTransport answers the calls that came before the end of its input.
// The SDK drops them, so a script that pipes its requests in would get nothing.
type patientTransport struct{ *sdk.IOTransport }

func (t patientTransport) Connect(ctx context.Context) (sdk.Connection, error) {
	connection, err := t.IOTransport.Connect(ctx)
	return &patientConnection{Connection: connection, unanswered: map[jsonrpc.ID]bool{}, answered: make(chan struct{}, 1)}, err
}

type patientConnection struct {
	sdk.Connection
	mu         sync.Mutex
	unanswered map[jsonrpc.ID]bool
	answered   chan struct{}
}

func (c *patientConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	// A subscription lasts as long as the input does.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		c.mu.Lock()
		c.unanswered[request.ID] = true
		c.mu.Unlock()
	}
	if errors.Is(err, io.EOF) {
		c.awaitAnswers(ctx)
	}
	return message, err
}

func (c *patientConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	err := c.Connection.Write(ctx, message)
	if response, ok := message.(*jsonrpc.Response); ok {
		c.mu.Lock()
		delete(c.unanswered, response.ID)
		c.mu.Unlock()
		select {
		case c.answered <- struct{}{}:
		default:
		}
	}
	return err
}

func (c *patientConnection) awaitAnswers(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, lastAnswersWait)
	defer cancel()
	for c.owesAnswers() {
		select {
		case <-c.answered:
		case <-ctx.Done():
			return
		}
	}
}

func (c *patientConnection) owesAnswers() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.unanswered) > 0
}
