package shell

import "testing"

func actionOf(line string) Action {
	action := Aside
	for _, command := range Parse(line) {
		action = max(action, command.Action())
	}
	return action
}

func TestActionOfALine(t *testing.T) {
	t.Parallel()
	for want, lines := range map[Action][]string{
		Test: {
			"pytest -q", "cd app && CI=1 timeout 60 npm run test:unit 2>&1 | tail", "uv run python -m pytest", "./gradlew test", "bin/test x",
			`bash -lc 'go test ./...'`, `.\venv\Scripts\pytest.exe`, "python manage.py test", "bundle exec rspec",
		},
		Build:  {"go vet ./...", "npx tsc --noEmit", "make", "cargo clippy"},
		Run:    {"python repro.py", "go run .", "./serve"},
		Edit:   {"cat > a.py <<'EOF'\npytest\nEOF", "sed -i 's/a/b/' a.py", "echo x >> notes.md"},
		Other:  {"git commit -m 'make test pass; pytest'", "npm install jest", "find . -delete"},
		Search: {"grep -rn pytest .", "test -f a", "git grep x", "ls | rg test"},
		Read:   {"cat test.py", "git -C app status", "pytest --version", "sed -n 1,9p a 2>/dev/null"},
		Wait:   {"sleep 5"},
		Aside:  {"", "cd tests # pytest", "echo pytest > /dev/null"},
	} {
		for _, line := range lines {
			if got := actionOf(line); got != want {
				t.Errorf("%q: action %d, want %d", line, got, want)
			}
		}
	}
}

func TestDestructiveCommands(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]bool{
		"git reset --hard": true, "git checkout -- .": true, "sudo rm -rf data": true, `psql -c "DROP TABLE users"`: true,
		"terraform destroy": true, "git checkout main": false, "git reset HEAD a": false, "grep -r delete .": false,
	} {
		if got := Parse(line)[0].IsDestructive(); got != want {
			t.Errorf("%q is destructive: %v", line, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a && b | c; d > e <<X\nf\nX\n", `bash -c "sh -c 'git rm'" \`, "( ' \" # <"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		for _, command := range Parse(line) {
			command.RemovedFiles()
			command.IsDestructive()
			if command.Action() == Edit && len(command.EditedFiles()) == 0 {
				t.Fatalf("%+v edits no file", command)
			}
		}
	})
}
