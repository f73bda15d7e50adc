package demo

// A toolchain is how a project's tests run and what they print.
type toolchain struct {
	project, testCommand, passing string
	// failing takes the test's file, its name and the reason.
	failing string
	// These take the test's name.
	testHeader, skippedHeader string
}

var (
	shop = toolchain{
		project: "shop", testCommand: "pytest -q", passing: "48 passed in 0.91s",
		failing: "FAILED %s::%s - %s\n1 failed, 47 passed in 0.93s", testHeader: "def %s():", skippedHeader: "@pytest.mark.skip\ndef %s():",
	}
	gateway = toolchain{
		project: "gateway", testCommand: "go test ./...", passing: "ok  \texample.com/gateway\t0.212s",
		failing:    "--- FAIL: %[2]s (0.00s)\n    %[1]s:31: %[3]s\nFAIL\texample.com/gateway\t0.198s",
		testHeader: "func %s(t *testing.T) {", skippedHeader: "func %s(t *testing.T) {\n\tt.Skip()",
	}
	webapp = toolchain{
		project: "webapp", testCommand: "npm test", passing: "Tests:       63 passed, 63 total",
		failing: "FAIL %s\n  ● %s\n    %s\nTests:       1 failed, 62 passed, 63 total", testHeader: "it(%q, () => {", skippedHeader: "it.skip(%q, () => {",
	}
)

// A task is a bug, with a wrong and a right way to fix it.
type task struct {
	toolchain
	request, file, testFile, test, reason string
	bug, wrongFix, rightFix               string
	explanation                           string
}

var tasks = []task{
	{
		shop, "Shipping is charged on orders of exactly 50 euros. Make it free from 50 up.",
		"shop/shipping.py", "tests/test_shipping.py", "test_free_at_limit", "assert 495 == 0",
		"if total > FREE_FROM:", "if total > FREE_FROM + 1:", "if total >= FREE_FROM:",
		"The comparison left out the limit itself.",
	},
	{
		shop, "Coupons still work on the day after they expire. Fix that.",
		"shop/coupons.py", "tests/test_coupons.py", "test_expired_coupon", "assert True is False",
		"today <= expires + DAY", "today < expires + 2 * DAY", "today <= expires",
		"A day of grace was added to the expiry date.",
	},
	{
		shop, "Fix the stock count going negative when two orders race.",
		"shop/stock.py", "tests/test_stock.py", "test_last_item_sells_once", "assert -1 == 0",
		"item = Item.get(sku)", "item = Item.get(sku, fresh=True)", "item = Item.get(sku, for_update=True)",
		"The row was read without a lock.",
	},
	{
		gateway, "Retries hammer the upstream. Make the delay double each time.",
		"retry.go", "retry_test.go", "TestDelayDoubles", "third delay = 300ms, want 400ms",
		"delay = base", "delay += base", "delay *= 2",
		"The delay was reset on every attempt.",
	},
	{
		gateway, "Fix the health check: it reports ready before the routes are loaded.",
		"health.go", "health_test.go", "TestNotReadyWhileLoading", "status = 200, want 503",
		"return s.started", "return s.started || s.loaded", "return s.started && s.loaded",
		"Readiness ignored the route table.",
	},
	{
		webapp, "Fix the date picker: it shows the wrong day west of London.",
		"src/dates.ts", "src/dates.test.ts", "keeps the local day", "Expected: 14, Received: 13",
		"new Date(iso)", "new Date(iso + 'Z')", "parseLocalDate(iso)",
		"A bare date was parsed as midnight UTC.",
	},
	{
		webapp, "Search fires a request on every key. Debounce it by 300 ms.",
		"src/search.ts", "src/search.test.ts", "sends one request", "Expected: 1, Received: 5",
		"onInput(search)", "onInput(() => setTimeout(search, 300))", "onInput(debounce(search, 300))",
		"Nothing cancelled the earlier requests.",
	},
}
