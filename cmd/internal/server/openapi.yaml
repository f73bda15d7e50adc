openapi: 3.0.3
info:
  title: vitals
  version: "1"
  description: >-
    Send agent sessions, and read their scores. `x-role` names the role that an
    operation needs; admin has them all, and review has read. Later versions add
    fields, and never rename or remove one.
security: [{ token: [] }]

paths:
  /api/v1/sessions:
    post:
      operationId: postSessions
      summary: Store the sessions of a log
      description: >-
        All of them are committed with their score job, or none. Sending a log
        again changes nothing. The body can be compressed with gzip or zstd.
      x-role: ingest
      parameters:
        - { name: tag, in: query, description: Tags to give the sessions, schema: { type: array, maxItems: 20, items: { type: string } } }
      requestBody:
        required: true
        description: A log in any text format that `vitals scan` reads.
        content:
          "*/*": { schema: { type: string, format: binary } }
      responses:
        "202": { description: Committed, content: { application/json: { schema: { $ref: "#/components/schemas/Receipt" } } } }
        default: { $ref: "#/components/responses/Problem" }
    get:
      operationId: listSessions
      summary: List sessions, a page at a time
      description: >-
        A search reads transcripts for a bounded time, so its page can be short or
        empty. The list has ended only where `next_offset` is null.
      x-role: read
      parameters:
        - &agent { $ref: "#/components/parameters/agent" }
        - &model { $ref: "#/components/parameters/model" }
        - &exact_model { $ref: "#/components/parameters/exact_model" }
        - &project { $ref: "#/components/parameters/project" }
        - &tag { $ref: "#/components/parameters/tag" }
        - &band { $ref: "#/components/parameters/band" }
        - &signal { $ref: "#/components/parameters/signal" }
        - &since { $ref: "#/components/parameters/since" }
        - &until { $ref: "#/components/parameters/until" }
        - &problem { $ref: "#/components/parameters/problem" }
        - &tool { $ref: "#/components/parameters/tool" }
        - &error { $ref: "#/components/parameters/error" }
        - &limit { $ref: "#/components/parameters/limit" }
        - { name: offset, in: query, description: The `next_offset` of the page before, schema: { type: integer, minimum: 0 } }
        - { name: search, in: query, description: Text that the transcript must hold, schema: { type: string } }
        - { name: subagents, in: query, description: Include subagents' sessions, schema: { type: boolean } }
        - { name: sort, in: query, description: "The newest, worst or largest first", schema: { type: string, enum: [time, score, tokens, calls], default: time } }
        - { name: reverse, in: query, schema: { type: boolean } }
      responses:
        "200": { description: A page, content: { application/json: { schema: { $ref: "#/components/schemas/Page" } } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/sessions/{id}:
    parameters: [{ $ref: "#/components/parameters/id" }]
    get:
      operationId: getSession
      summary: The object of `vitals show --json`
      x-role: read
      responses:
        "200": { description: The session, content: { application/json: { schema: { $ref: "#/components/schemas/Session" } } } }
        "202": { $ref: "#/components/responses/NotScored" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/sessions/{id}/transcript:
    parameters: [{ $ref: "#/components/parameters/id" }]
    get:
      operationId: getTranscript
      summary: A session's redacted events
      x-role: read
      responses:
        "200": { description: The events, content: { application/json: { schema: { $ref: "#/components/schemas/Transcript" } } } }
        "202": { $ref: "#/components/responses/NotScored" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/sessions/{id}/feedback:
    parameters: [{ $ref: "#/components/parameters/id" }]
    post:
      operationId: postFeedback
      summary: Rate a session in the token's name
      description: It replaces that name's earlier answer to the same question.
      x-role: review
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [verb]
              properties:
                verb: { $ref: "#/components/schemas/Verb" }
                signal: { type: string, description: Rate only this finding }
                note: { type: string, maxLength: 4000 }
                revision: { type: string, description: Answer 409 unless the session is still at this revision }
      responses:
        "200": { description: Recorded, content: { application/json: { schema: { $ref: "#/components/schemas/Rating" } } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/sessions/{id}/judge:
    parameters: [{ $ref: "#/components/parameters/id" }]
    post:
      operationId: postJudge
      summary: Ask for a deep run
      x-role: review
      requestBody:
        content:
          application/json:
            schema: { type: object, properties: { force: { type: boolean, description: Judge a revision that has a verdict } } }
      responses:
        "202": { description: Queued. The run will show in the session., content: { application/json: { schema: { $ref: "#/components/schemas/JudgeRequest" } } } }
        "200": { description: "Nothing was queued: a verdict stands, or the judge can't be called", content: { application/json: { schema: { $ref: "#/components/schemas/JudgeRequest" } } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/trends:
    get:
      operationId: getTrends
      summary: The object of `vitals trends --json --whole`
      description: Days and weeks are those of the server's time zone.
      x-role: read
      parameters: [*agent, *model, *exact_model, *project, *tag, *band, *signal, *since, *until, *problem, *tool, *error,
        { name: by, in: query, schema: { type: string, enum: [day, week, model, agent, project, tool, tag, skill], default: day } }]
      responses:
        "200": { description: The trend, content: { application/json: { schema: { $ref: "#/components/schemas/Trend" } } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/problems:
    get:
      operationId: getProblems
      summary: The failures that recur, the costliest first
      x-role: read
      parameters: [*agent, *model, *exact_model, *project, *tag, *band, *signal, *since, *until, *problem, *tool, *error, *limit]
      responses:
        "200":
          description: The problems
          content:
            application/json:
              schema: { type: object, required: [problems], properties: { problems: { type: array, items: { $ref: "#/components/schemas/RecurringProblem" } } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/pipeline:
    get:
      operationId: getPipeline
      summary: Queues, failures and the judge's budget
      x-role: read
      responses:
        "200": { description: How the work stands, content: { application/json: { schema: { $ref: "#/components/schemas/Pipeline" } } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/proposals:
    get:
      operationId: listProposals
      summary: The current weights and all proposals
      x-role: read
      responses:
        "200":
          description: The oldest proposal first
          content:
            application/json:
              schema:
                type: object
                required: [state_version, weights, proposals]
                properties:
                  state_version: { type: integer }
                  weights: { type: object, additionalProperties: { type: number } }
                  proposals: { type: array, items: { $ref: "#/components/schemas/Proposal" } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: createProposal
      summary: Fit weights to the ratings, and propose them if they are better
      x-role: review
      responses:
        "201": { description: The pending proposal, content: { application/json: { schema: { $ref: "#/components/schemas/Proposal" } } } }
        "200":
          description: The ratings call for no change
          content:
            application/json:
              schema:
                type: object
                required: [status, reason]
                properties: { status: { type: string, enum: [none] }, reason: { type: string }, ratings: { type: integer }, more_ratings: { type: integer } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/proposals/{number}:
    parameters: [{ $ref: "#/components/parameters/number" }]
    get:
      operationId: getProposal
      summary: One proposal
      x-role: read
      responses:
        "200": { description: The proposal, content: { application/json: { schema: { $ref: "#/components/schemas/Proposal" } } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/proposals/{number}/{action}:
    parameters:
      - { $ref: "#/components/parameters/number" }
      - { name: action, in: path, required: true, schema: { type: string, enum: [approve, reject, rollback] } }
    post:
      operationId: decide
      summary: Decide on a proposal in the token's name
      description: It answers 409 where the state version or the digest is not the current one.
      x-role: review
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [state_version, digest, acknowledge]
              properties: { state_version: { type: integer }, digest: { type: string }, acknowledge: { type: boolean, enum: [true] } }
      responses:
        "200": { description: Decided. The workers rescore., content: { application/json: { schema: { $ref: "#/components/schemas/Decision" } } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/tokens:
    get:
      operationId: listTokens
      summary: All tokens, without their secrets
      x-role: admin
      responses:
        "200":
          description: The oldest first
          content:
            application/json:
              schema: { type: object, required: [tokens], properties: { tokens: { type: array, items: { $ref: "#/components/schemas/Token" } } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: createToken
      summary: Make a token
      x-role: admin
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [name, role], properties: { name: { type: string }, role: { $ref: "#/components/schemas/Role" } } }
      responses:
        "201": { description: The token with its secret, content: { application/json: { schema: { $ref: "#/components/schemas/Token" } } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/tokens/{name}:
    parameters: [{ name: name, in: path, required: true, schema: { type: string } }]
    delete:
      operationId: revokeToken
      summary: End a token and its logins
      x-role: admin
      responses:
        "204": { description: Revoked }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/openapi.yaml:
    get:
      operationId: getSpecification
      summary: This file
      x-role: read
      responses:
        "200": { description: OpenAPI, content: { application/yaml: {} } }
        default: { $ref: "#/components/responses/Problem" }

  /v1/traces:
    post:
      operationId: postTraces
      summary: OTLP/HTTP
      description: Past the token, requests and answers are those of the OTLP specification.
      x-role: ingest
      requestBody: { required: true, content: { application/x-protobuf: {}, application/json: {} } }
      responses:
        "200": { description: An ExportTraceServiceResponse, content: { application/x-protobuf: {}, application/json: {} } }
        default: { description: "A google.rpc.Status, or a problem where the token is refused", content: { application/x-protobuf: {}, application/json: {}, application/problem+json: {} } }

  /metrics:
    get:
      operationId: getMetrics
      summary: Prometheus metrics
      x-role: read
      responses:
        "200": { description: The exposition format, content: { text/plain: {} } }
        default: { $ref: "#/components/responses/Problem" }

  /healthz:
    get:
      operationId: getHealth
      summary: The process is up
      security: []
      responses:
        "200": { $ref: "#/components/responses/Status" }

  /readyz:
    get:
      operationId: getReadiness
      summary: The database answers
      security: []
      responses:
        "200": { $ref: "#/components/responses/Status" }
        "503": { $ref: "#/components/responses/Problem" }

components:
  securitySchemes:
    token: { type: http, scheme: bearer }

  parameters:
    id: { name: id, in: path, required: true, description: "A session's id, the start of it, or its key", schema: { type: string } }
    number: { name: number, in: path, required: true, schema: { type: integer } }
    agent: { name: agent, in: query, schema: { type: string } }
    model: { name: model, in: query, description: Any part of a model's name, schema: { type: string } }
    exact_model: { name: exact_model, in: query, description: A model's whole name, schema: { type: string } }
    project: { name: project, in: query, description: A name or a directory, schema: { type: string } }
    tag: { name: tag, in: query, schema: { type: string } }
    band: { name: band, in: query, description: "green, yellow, red or none; several with commas", schema: { type: string } }
    signal: { name: signal, in: query, description: Sessions with a finding of this signal, schema: { type: string } }
    since: { name: since, in: query, description: "A date, a time, or an age such as 36h, 7d or 2w", schema: { type: string } }
    until: { name: until, in: query, description: As since; a date counts whole, schema: { type: string } }
    problem: { name: problem, in: query, description: "A problem's signal. With its tool and error, this selects its sessions", schema: { type: string } }
    tool: { name: tool, in: query, description: That problem's tool, schema: { type: string } }
    error: { name: error, in: query, description: That problem's error, schema: { type: string } }
    limit: { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 500, default: 50 } }

  responses:
    Problem:
      description: >-
        Nothing was changed. 401: no token, or a wrong one. 403: the wrong role.
        404: absent. 409: stale, taken or ambiguous. 413: too large. 422: malformed.
        503: the database is away; try again.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    NotScored:
      description: The session is stored, and no worker has scored it within two seconds. Ask again.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    Status:
      description: Well
      content: { application/json: { schema: { type: object, required: [status], properties: { status: { type: string } } } } }

  schemas:
    Time: { type: string, format: date-time }
    OptionalTime: { type: string, format: date-time, nullable: true }
    Score: { type: number, minimum: 0, maximum: 100, nullable: true }
    Band: { type: string, enum: [green, yellow, red, none] }
    Mode: { type: string, enum: [deterministic, deep_success, deep_failed, deep_unavailable] }
    Verb: { type: string, enum: [useful, not-useful, "yes", "no"] }
    Role: { type: string, enum: [ingest, read, review, admin] }
    Counts: { type: object, additionalProperties: { type: integer } }
    Texts: { type: array, items: { type: string } }

    Problem:
      type: object
      required: [type, title, status, detail]
      properties:
        type: { type: string }
        title: { type: string }
        status: { type: integer }
        detail: { type: string }
        candidates: { type: array, items: { type: string }, description: The keys of the sessions that an ambiguous id matches }

    Receipt:
      type: object
      required: [session_ids, sessions, bad_lines]
      properties:
        session_ids: { $ref: "#/components/schemas/Texts" }
        bad_lines: { type: integer, description: Corrupt lines that were skipped }
        sessions:
          type: array
          items:
            type: object
            required: [session_id, revision, change]
            properties:
              session_id: { type: string }
              key: { type: string, description: Names the session also where its id is shared }
              revision: { type: string }
              change: { type: string, enum: [new, changed, unchanged, forgotten] }

    Page:
      type: object
      required: [sessions, next_offset]
      properties:
        sessions: { type: array, items: { $ref: "#/components/schemas/Session" } }
        next_offset: { type: integer, nullable: true }
        searched: { type: integer, description: Transcripts that a search read for this page }

    Session:
      type: object
      description: In a list, it lacks source, runs, feedback, tags and subagents.
      required: [session_id, key, agent, parent_id, model, revision, run_mode, score, band, scorer, weights, findings, counts, tokens]
      properties:
        session_id: { type: string }
        key: { type: string }
        agent: { type: string }
        parent_id: { type: string, nullable: true }
        model: { type: string }
        revision: { type: string }
        title: { type: string }
        project: { type: string }
        dir: { type: string }
        started_at: { $ref: "#/components/schemas/OptionalTime" }
        ended_at: { $ref: "#/components/schemas/OptionalTime" }
        counts: { $ref: "#/components/schemas/Counts" }
        tokens: { $ref: "#/components/schemas/Counts" }
        cost_usd: { type: number, nullable: true }
        run_mode: { $ref: "#/components/schemas/Mode" }
        score: { $ref: "#/components/schemas/Score" }
        band: { $ref: "#/components/schemas/Band" }
        scorer: { type: string }
        weights: { type: string }
        findings: { type: array, items: { $ref: "#/components/schemas/Finding" } }
        truncation: { $ref: "#/components/schemas/Truncation" }
        source: { type: string }
        runs: { type: array, items: { $ref: "#/components/schemas/Run" } }
        feedback: { type: array, items: { $ref: "#/components/schemas/Rating" } }
        tags: { $ref: "#/components/schemas/Texts" }
        subagents: { type: array, items: { $ref: "#/components/schemas/Session" } }

    Finding:
      type: object
      required: [signal, points, blame, summary, advice, evidence]
      properties:
        signal: { type: string }
        points: { type: number }
        blame: { type: string, enum: [agent, user, environment] }
        weak: { type: boolean }
        summary: { type: string }
        advice: { type: string }
        tool: { type: string }
        error: { type: string }
        evidence: { $ref: "#/components/schemas/Evidence" }

    Evidence:
      type: array
      items: { type: object, required: [event_id, quote], properties: { event_id: { type: string }, quote: { type: string } } }

    Truncation:
      type: object
      nullable: true
      properties: { events_total: { type: integer }, events_sent: { type: integer }, events_shortened: { type: integer } }

    Run:
      type: object
      nullable: true
      required: [run_mode, revision, score, cause, truncation]
      properties:
        run_mode: { $ref: "#/components/schemas/Mode" }
        revision: { type: string }
        stale: { type: boolean }
        score: { $ref: "#/components/schemas/Score" }
        cause: { type: string, nullable: true }
        truncation: { $ref: "#/components/schemas/Truncation" }
        finished_at: { $ref: "#/components/schemas/Time" }
        reason: { type: string }
        model: { type: string }
        prompt_version: { type: string }
        tokens: { $ref: "#/components/schemas/Counts" }
        duration_ms: { type: integer }
        chance: { type: number }
        verdict:
          type: object
          additionalProperties:
            type: object
            properties:
              verdict: { type: string, enum: [pass, partial, fail, unknown] }
              reason: { type: string }
              evidence: { $ref: "#/components/schemas/Evidence" }
              unverified: { type: boolean }

    JudgeRequest:
      type: object
      required: [status, run]
      properties:
        status: { type: string, enum: [queued, judged, unavailable] }
        run: { $ref: "#/components/schemas/Run" }

    Rating:
      type: object
      required: [verb, by, revision]
      properties:
        session_id: { type: string }
        verb: { $ref: "#/components/schemas/Verb" }
        signal: { type: string }
        note: { type: string }
        by: { type: string }
        rated_at: { $ref: "#/components/schemas/Time" }
        revision: { type: string }
        run_mode: { $ref: "#/components/schemas/Mode" }
        shown: { type: object, description: The score and the findings that the rater saw }
        stratum: { type: string }
        group: { type: string }

    Transcript:
      type: object
      required: [session_id, revision, events]
      properties:
        session_id: { type: string }
        revision: { type: string }
        events:
          type: array
          items:
            type: object
            required: [id, kind]
            properties:
              id: { type: string }
              kind: { type: string, enum: [human, injected, assistant, tool_call, tool_result, interrupt, provider_error, compaction] }
              time: { $ref: "#/components/schemas/Time" }
              text: { type: string }
              purpose: { type: string }
              truncated: { type: boolean }
              tool: { type: string }
              args: { type: array, items: { type: object, properties: { name: { type: string }, value: { type: string }, is_json: { type: boolean } } } }
              call_id: { type: string }
              resumes: { type: string }
              outcome: { type: string, enum: [ok, failed, rejected, interrupted, running] }
              exit_code: { type: integer }
              attachments: { type: array, items: { type: object, properties: { type: { type: string }, size: { type: integer } } } }
              inherited: { type: boolean }

    Interval:
      type: object
      nullable: true
      description: A value with its 95% interval
      properties: { value: { type: number }, low: { type: number }, high: { type: number } }

    TrendRow:
      type: object
      nullable: true
      required: [key, sessions, mean_score, bands, run_modes]
      properties:
        key: { type: string }
        sessions: { type: integer }
        mean_score: { $ref: "#/components/schemas/Interval" }
        small_sample: { type: boolean }
        like_next: { type: boolean }
        spark: { type: array, items: { $ref: "#/components/schemas/Score" } }
        bands: { $ref: "#/components/schemas/Counts" }
        run_modes: { $ref: "#/components/schemas/Counts" }
        tokens: { type: integer }
        cost_usd: { type: number, nullable: true }
        unknown_costs: { type: integer }

    Trend:
      type: object
      required: [by, rows, total]
      properties:
        by: { type: string }
        rows: { type: array, items: { $ref: "#/components/schemas/TrendRow" } }
        total: { $ref: "#/components/schemas/TrendRow" }
        judge_failure_rates:
          type: array
          items: { type: object, properties: { question: { type: string }, rate: { $ref: "#/components/schemas/Interval" }, judged: { type: integer } } }

    RecurringProblem:
      type: object
      required: [signal, tool, error, sessions, status]
      properties:
        signal: { type: string }
        signals: { $ref: "#/components/schemas/Texts" }
        tool: { type: string }
        error: { type: string }
        sessions: { type: integer }
        recent_sessions: { type: integer }
        points: { type: number }
        tokens: { type: number }
        first_seen: { $ref: "#/components/schemas/Time" }
        last_seen: { $ref: "#/components/schemas/Time" }
        status: { type: string, enum: [new, growing, steady, past] }
        advice: { type: string }
        examples:
          type: array
          items: { type: object, properties: { session_id: { type: string }, handle: { type: string }, summary: { type: string } } }

    Pipeline:
      type: object
      required: [queues, failed_jobs, failed_deep_runs, judge]
      properties:
        queues:
          type: array
          items:
            type: object
            properties:
              name: { type: string }
              due: { type: integer }
              running: { type: integer }
              later: { type: integer }
              failed: { type: integer }
              oldest_due_seconds: { type: number }
        failed_jobs:
          type: array
          items:
            type: object
            properties:
              id: { type: integer }
              kind: { type: string }
              queue: { type: string }
              attempts: { type: integer }
              max_attempts: { type: integer }
              cause: { type: string }
              failed_at: { $ref: "#/components/schemas/Time" }
              retry_at: { $ref: "#/components/schemas/OptionalTime" }
        failed_deep_runs:
          type: array
          items:
            type: object
            properties:
              key: { type: string }
              session_id: { type: string }
              run_mode: { $ref: "#/components/schemas/Mode" }
              reason: { type: string }
              cause: { type: string }
              finished_at: { $ref: "#/components/schemas/Time" }
        judge:
          type: object
          properties:
            running: { type: boolean }
            reason: { type: string }
            cause: { type: string, description: Why it isn't running }
            automatic: { type: boolean }
            model: { type: string }
            calls: { $ref: "#/components/schemas/Allowance" }
            tokens: { $ref: "#/components/schemas/Allowance" }
            resets_at: { $ref: "#/components/schemas/Time" }
            failing: { type: object, nullable: true, description: Set while its calls keep failing }

    Allowance: { type: object, properties: { used: { type: integer }, limit: { type: integer } } }

    Proposal:
      type: object
      required: [id, status, digest, state_version, changes, decisions]
      properties:
        id: { type: integer }
        status: { type: string, enum: [pending, approved, rejected, superseded, rolled_back] }
        digest: { type: string }
        state_version: { type: integer, description: "The current one, which a decision must name" }
        created_at: { $ref: "#/components/schemas/Time" }
        changes:
          type: array
          items: { type: object, properties: { signal: { type: string }, old: { type: number }, new: { type: number } } }
        ratings: { type: integer }
        auroc_before: { type: number }
        auroc_after: { type: number }
        gain: { type: number }
        gain_low: { type: number }
        gain_high: { type: number }
        sessions: { type: integer }
        band_changes: { type: integer }
        decisions: { type: array, items: { $ref: "#/components/schemas/Decision" } }

    Decision:
      type: object
      required: [state_version, proposal, action, by, at]
      properties:
        state_version: { type: integer, description: The one that it led to }
        proposal: { type: integer }
        action: { type: string, enum: [approve, reject, rollback] }
        by: { type: string }
        at: { $ref: "#/components/schemas/Time" }

    Token:
      type: object
      required: [name, role, created_at, revoked_at]
      properties:
        name: { type: string }
        role: { $ref: "#/components/schemas/Role" }
        created_at: { $ref: "#/components/schemas/Time" }
        revoked_at: { $ref: "#/components/schemas/OptionalTime" }
        token: { type: string, description: "The secret, only when it is made" }
