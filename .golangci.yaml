version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - modernize
    - nolintlint
    - rowserrcheck
    - unconvert
    - usetesting
    - wastedassign

  settings:
    depguard:
      rules:
        # Imports go down this list, never up: cmd, feedback, pipeline, internal, scoring.
        feedback:
          files: ["${config-path}/feedback/**", "!$test"]
          deny:
            - &cmd { pkg: github.com/vitals/vitals/cmd, desc: imports go down the layers }
        pipeline:
          files: ["${config-path}/pipeline/**", "!$test"]
          deny:
            - *cmd
            - &feedback { pkg: github.com/vitals/vitals/feedback, desc: imports go down the layers }
        internal:
          files: ["${config-path}/internal/**", "!$test"]
          deny:
            - *cmd
            - *feedback
            - &pipeline { pkg: github.com/vitals/vitals/pipeline, desc: imports go down the layers }
        scoring:
          files: ["${config-path}/scoring/**", "!$test"]
          deny:
            - *cmd
            - *feedback
            - *pipeline
            - { pkg: github.com/vitals/vitals/internal, desc: imports go down the layers }

        pure-scoring:
          files: ["${config-path}/scoring/**", "!${config-path}/scoring/judge/**", "!$test"]
          deny:
            - { pkg: os, desc: a score depends on no file or variable }
            - { pkg: syscall, desc: a score depends on no file or variable }
            - { pkg: net, desc: a score depends on no network }
            - { pkg: database, desc: a score depends on no database }
            - { pkg: math/rand, desc: a session always scores the same }
            - { pkg: crypto/rand, desc: a session always scores the same }

        # The pipeline may hand a *sql.Tx from the store to River; forbidigo keeps it from querying.
        doors:
          files: ["${config-path}/cmd/**", "!$test"]
          deny:
            - { pkg: database/sql, desc: all SQL is in internal/store }
        drivers:
          files:
            - $all
            - "!$test"
            - "!${config-path}/internal/store/**"
            - "!${config-path}/internal/testenv/**"
            - "!${config-path}/pipeline/formats/**" # some agents keep their logs in SQLite
          deny:
            - { pkg: github.com/jackc/pgx, desc: all SQL is in internal/store }
            - { pkg: modernc.org/sqlite, desc: all SQL is in internal/store }

        test-support:
          files: ["$all", "!$test", "!${config-path}/internal/testenv/**"]
          deny:
            - { pkg: github.com/vitals/vitals/internal/testenv, desc: it is for tests }

    forbidigo:
      analyze-types: true
      forbid:
        - { pattern: '^sql\.(DB|Conn|Tx)\.(Exec|Prepare|Query)', msg: all SQL is in internal/store }
        - { pattern: '^time\.(Now|Since|Until)$', msg: a score depends on no clock }
        - { pattern: '^time\.Sleep$', msg: wait for an event }
        - { pattern: '\.JobRetry(Tx)?$', msg: it revives a job that has ended; use Store.WakeJob }

    staticcheck:
      # The defaults, without the rewrites (QF), which are a matter of taste.
      checks: [all, -QF*, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022]

    nolintlint:
      require-explanation: true
      require-specific: true

  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [modernize]
        text: ^slicesbackward # its rewrite takes the address of a copy
      - linters: [modernize]
        text: ^stringsbuilder
        path: _test\.go$
      - linters: [forbidigo]
        text: all SQL is in
        path: ^internal/(store|testenv)/|^pipeline/formats/|_test\.go$
      - linters: [forbidigo]
        text: no clock
        path: ^(cmd|feedback|pipeline|internal|scoring/judge)/|_test\.go$

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/vitals/vitals]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
