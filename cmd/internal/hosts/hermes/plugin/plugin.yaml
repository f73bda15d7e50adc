name: vitals
version: 0.1.0
description: Scores each session's health, and answers /vitals.
author: vitals
kind: standalone
provides_tools:
  - vitals_check
  - vitals_problems
  - vitals_status
  - vitals_git_hooks
provides_hooks:
  - pre_gateway_dispatch
  - pre_llm_call
  - transform_tool_result
  - api_request_error
  - on_session_end
  - on_session_finalize
