package outcome

import (
	"testing"

	"github.com/vitals/vitals/scoring/session"
)

func TestRefusalsOfHomeMadeTools(t *testing.T) {
	t.Parallel()
	for want, outputs := range map[session.Outcome][]string{
		session.Failed: {
			"Could not apply the patch", "No tool named mail", "ORA-00942: table or view does not exist", "<html><title>502 Bad Gateway</title></html>",
			`{"result": {"output": "2 failures", "code": 1}}`, `{"detail": [{"loc": ["id"], "msg": "field required"}]}`,
			`{"booked": false, "reason": "full"}`, `{"result": "DECLINED"}`,
		},
		session.Rejected: {"The user declined this call.", "Tool call rejected by user"},
		session.OK: {
			"Could not agree more.\nThe second line of a letter.", "SHOP-1234: Checkout is slow", `{"code": 1, "name": "Aland"}`,
			`{"available": false, "reason": "full"}`, `{"result": {"output": "ok", "code": 0}}`, "3 requests were rejected by the gateway",
		},
	} {
		for _, output := range outputs {
			if got := Result("", output).Outcome; got != want {
				t.Errorf("%q is %s, want %s", output, got, want)
			}
		}
	}
}
