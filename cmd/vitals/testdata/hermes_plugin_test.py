"""Tests the installed plugin as Hermes' own loader gives it. A Go test runs this."""

import contextlib
import io
import json
import os
import subprocess
import sys
import threading
import types
import unittest
from pathlib import Path
from unittest import mock

import yaml
from hermes_cli import plugins
from hermes_state import SessionDB
from tools.registry import registry

HOME = Path(os.environ["HERMES_HOME"])
FOLDER = HOME / "plugins" / "vitals"
SETTINGS = json.loads((FOLDER / "settings.json").read_text())
ROOT = Path(SETTINGS["state_root"])
ACTIVITY = ROOT / "activity.log"
DB = SessionDB()

manager = plugins.get_plugin_manager()
before_loading = sorted(ROOT.rglob("*")), list(sys.path)
manager.discover_and_load()
after_loading = sorted(ROOT.rglob("*")), list(sys.path)
loaded = manager._plugins["vitals"]
assert loaded.enabled, loaded.error
plugin = loaded.module


def record(session_id, request, **columns):
    """Write a turn with a failed command, as Hermes does."""
    DB.create_session(session_id, columns.pop("source", "cli"), **columns)
    call = {
        "id": "c1",
        "function": {"name": "terminal", "arguments": '{"command": "make"}'},
    }
    DB.append_message(session_id, "user", request)
    DB.append_message(session_id, "assistant", "", tool_calls=[call])
    DB.append_message(
        session_id, "tool", '{"output": "no rule", "exit_code": 2}', tool_call_id="c1"
    )
    DB.append_message(session_id, "assistant", "It fails.")


def vitals(*args):
    env = {**os.environ, "VITALS_HOME": str(ROOT)}
    return subprocess.run(
        [SETTINGS["binary"], *args],
        env=env,
        capture_output=True,
        text=True,
        check=False,
    ).stdout


def stored(session_id):
    return json.loads(vitals("show", session_id, "--json") or "null")


def typed(arguments, session_id=None):
    """Type /vitals into a CLI with that session, or into a host that tells none."""
    manager._cli_ref = session_id and types.SimpleNamespace(session_id=session_id)
    handler = plugins.get_plugin_command_handler("vitals")
    return plugins.resolve_plugin_command_result(handler(arguments))


def tool(name, session_id=None, **args):
    return json.loads(registry.dispatch(name, args, session_id=session_id))


def settle():
    for thread in threading.enumerate():
        if thread.name == "vitals":
            thread.join()


def activity():
    return ACTIVITY.read_text() if ACTIVITY.exists() else ""


class PluginTest(unittest.TestCase):
    def setUp(self):
        self.configure()
        self.hooks = plugin.Hooks(plugin.Sessions())  # as in a new process
        ACTIVITY.unlink(missing_ok=True)
        self.addCleanup(settle)

    def configure(self, **changes):
        (FOLDER / "settings.json").write_text(json.dumps({**SETTINGS, **changes}))

    def fake_binary(self, script, **changes):
        path = HOME / f"fake-{self._testMethodName}"
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o700)
        self.configure(binary=str(path), **changes)

    def spy(self, reply="{}"):
        """Stand in for the binary, and return a function that lists its requests."""
        log = HOME / f"requests-{self._testMethodName}"
        log.touch()
        answer = json.dumps({"version": "", **json.loads(reply)})
        self.fake_binary(f"echo \"$(cat)\" >>'{log}'; echo '{answer}'")

        def requests():
            settle()
            return [json.loads(line) for line in log.read_text().splitlines()]

        return requests

    def turn(self, session_id):
        self.assertIsNone(self.hooks.turn_started(session_id=session_id, turn_id="t"))
        self.assertIsNone(
            self.hooks.tool_ended(session_id=session_id, turn_id="t", result="{}")
        )
        self.hooks.turn_ended(session_id=session_id, turn_id="t")

    def test_manifest_lists_exactly_what_is_registered(self):
        manifest = yaml.safe_load((FOLDER / "plugin.yaml").read_text())
        self.assertCountEqual(manifest["provides_tools"], loaded.tools_registered)
        self.assertCountEqual(manifest["provides_hooks"], loaded.hooks_registered)
        self.assertLessEqual(set(loaded.hooks_registered), plugins.VALID_HOOKS)
        self.assertEqual(loaded.commands_registered, ["vitals"])
        self.assertEqual(manifest["version"], os.environ["TEST_VITALS_VERSION"])
        self.assertTrue(
            all(name.startswith("vitals_") for name in loaded.tools_registered)
        )

    def test_loading_only_registers(self):
        self.assertEqual(before_loading, after_loading)

    def test_cli_command_follows_the_session(self):
        record("cli-one", "first request")
        record("cli-two", "second request")
        self.assertIn("first request", typed("", "cli-one"))
        self.assertIn("second request", typed("", "cli-two"))
        self.assertIn("Recorded for cli-one", typed(" Not_Useful ", "cli-one"))
        self.assertEqual(stored("cli-two")["feedback"], [])
        self.assertIn("no messages yet", typed("yes", "cli"))  # an id is no prefix

    def test_tui_command_acts_on_the_session_of_its_request(self):
        with contextlib.redirect_stdout(sys.stdout):  # which the server takes over
            from tui_gateway import server

        def request(method, tab, **params):
            params["session_id"] = tab
            answer = server.handle_request(
                {"id": 1, "method": method, "params": params}
            )
            return answer["result"]["output"]

        manager._cli_ref = None
        record("tui-one", "in the left tab")
        record("tui-two", "in the right tab")
        tabs = {
            "left": {"session_key": "tui-one", "profile_home": None},
            "right": {"session_key": "tui-two", "profile_home": None},
            "work": {"session_key": "s", "profile_home": str(HOME / "work")},
        }
        self.enterContext(mock.patch.dict(server._sessions, tabs))
        self.assertIn("left tab", request("slash.exec", "left", command="vitals"))
        self.assertIn("right tab", request("command.dispatch", "right", name="vitals"))
        request("slash.exec", "left", command="vitals useful")
        self.assertEqual(len(stored("tui-one")["feedback"]), 1)
        self.assertEqual(stored("tui-two")["feedback"], [])
        self.assertIn("nothing was", request("command.dispatch", "gone", name="vitals"))

        # Nothing that is printed reaches that screen, so the notice is the answer.
        requests = self.spy('{"text": "the notice", "plan": {"seconds": 1}}')
        self.assertIn(
            "the notice", request("slash.exec", "work", command="vitals deep")
        )
        self.assertEqual(
            [(r["action"], r["home"]) for r in requests()],
            [("notice", str(HOME / "work"))],
        )

    def test_untold_session_does_nothing(self):
        requests = self.spy()
        with mock.patch.dict(os.environ, HERMES_SESSION_ID="cli-one"):
            for verb in ("", "deep", "useful", "yes"):
                self.assertIn("which session this is, so nothing was done", typed(verb))
            self.assertIn("which session", tool("vitals_check")["error"])
        self.assertEqual(requests(), [])

    def test_help_and_a_wrong_verb_list_the_verbs(self):
        verbs = "deep trends models useful not-useful yes no status stats help"
        for arguments in ("help", "deep deeper"):
            for verb in verbs.split():
                self.assertIn(f"/vitals {verb} ", typed(arguments))

    def test_subagent_belongs_to_its_parent(self):
        record("parent", "the parent's request")
        record("child", "the task", source="subagent", parent_session_id="parent")
        self.hooks.turn_ended(session_id="child", platform="subagent")
        settle()
        self.assertEqual(
            [s["session_id"] for s in stored("parent")["subagents"]], ["child"]
        )
        self.assertIn("the parent's request", tool("vitals_check", "child")["report"])

    def test_unknown_session_is_a_logged_no_op(self):
        record("bystander", "not to be taken instead")
        self.hooks.turn_ended(session_id="nobody")
        with self.assertLogs(plugin.activity.__name__, "INFO") as logged:
            self.hooks.finalize(session_id=None)
            self.hooks.finalize(session_id="stranger")
        settle()
        self.assertIn('session "nobody" is unknown', activity())
        self.assertEqual(len(logged.output), 2)
        self.assertIsNone(stored("bystander"))

    def test_closing_an_unused_tab_is_no_problem(self):
        requests = self.spy()
        self.hooks.turn_ended(session_id="tab", completed=False, interrupted=True)
        self.hooks.finalize(session_id="tab")
        self.assertEqual(requests(), [])

    def test_finalizes_once_until_the_session_is_resumed(self):
        requests = self.spy()
        for expected in (1, 2):
            self.turn("s")
            self.hooks.finalize(session_id="s")
            review = {"session_id": "s", "turn_id": "review"}
            self.hooks.turn_started(
                user_message="Review the conversation above and save", **review
            )
            self.hooks.turn_ended(**review)
            self.hooks.finalize(session_id="s")
            actions = [request["action"] for request in requests()]
            self.assertEqual(
                (actions.count("finalize"), actions.count("turn")), (expected, expected)
            )
        self.assertEqual(actions.count("sweep"), 1)

    def test_sweep_catches_what_was_never_finalized(self):
        record("left-behind", "of a process that was killed")
        with mock.patch("threading.Timer") as timer:
            self.hooks.turn_started(session_id="provider-failed")
            settle()
            self.assertEqual(stored("left-behind")["counts"]["failed_tool_calls"], 1)
            record("provider-failed", "no hook reports the end of this")
            self.hooks.request_failed()
        (_, sweep, arguments) = timer.call_args.args
        self.assertEqual(timer.call_count, 1)
        self.assertIsNone(stored("provider-failed"))
        sweep(*arguments)
        settle()
        self.assertIsNotNone(stored("provider-failed"))

    def test_advice_goes_once_to_its_own_session(self):
        self.spy('{"nudging": true, "advice": "[vitals] Stop."}')
        self.hooks.turn_ended(session_id="stuck", turn_id="t")
        settle()
        self.assertIsNone(self.hooks.turn_started(session_id="fine"))
        self.assertIsNone(
            self.hooks.turn_started(
                session_id="stuck", user_message="Review the conversation above and"
            )
        )
        self.assertEqual(
            self.hooks.turn_started(session_id="stuck"), {"context": "[vitals] Stop."}
        )
        self.assertIsNone(self.hooks.turn_started(session_id="stuck"))

    def test_tool_calls_start_nothing_while_nudges_are_off(self):
        requests = self.spy()
        for _ in range(3):
            self.hooks.tool_ended(session_id="s", result="{}")
            settle()
        self.assertEqual(len(requests()), 1)

    def test_missing_binary(self):
        self.configure(binary=str(HOME / "gone"))
        self.turn("s")
        self.hooks.finalize(session_id="s")
        for text in (
            typed("status"),
            typed("", "s"),
            tool("vitals_status")["report"],
            activity(),
        ):
            self.assertIn("gone can't be started", text)
        self.configure()
        self.assertIn(
            "gone can't be started", typed("status").partition("last failure")[2]
        )

    def test_crashing_binary(self):
        self.fake_binary("echo 'fatal error: out of luck' >&2; kill -9 $$")
        self.turn("s")
        settle()
        for text in (typed("status"), activity(), tool("vitals_check", "s")["error"]):
            self.assertIn("exit status -9 (fatal error: out of luck)", text)

    def test_hooks_return_while_a_slow_binary_still_runs(self):
        release = HOME / "release"
        self.fake_binary(
            f"until [ -e '{release}' ]; do sleep 0.05; done", timeout_seconds=0.1
        )
        self.addCleanup(release.touch)
        self.turn("s")
        self.hooks.finalize(session_id="s")
        self.assertEqual([t.name for t in threading.enumerate()].count("vitals"), 4)
        self.assertIn("no answer to status within 0.1 s", typed("status"))

    def test_activity_log_is_capped(self):
        for _ in range(700):
            plugin.activity.fail("x" * 1000)
        sizes = [path.stat().st_size for path in ROOT.glob("activity.log*")]
        self.assertLess(max(sizes), plugin.activity.MAX_BYTES + 2000)
        self.assertEqual((len(sizes), ACTIVITY.stat().st_mode & 0o777), (2, 0o600))
        self.assertIn(
            "x" * 50, typed("status").partition("activity.log")[2]
        )  # Go reads the lines
        (ROOT / "activity.log.1").unlink()

    def test_version_mismatch_is_reported(self):
        record("older", "still answered")
        with mock.patch.object(plugin.settings, "VERSION", "0.0.1"):
            self.assertIn("The plugin is version 0.0.1", typed("status"))
            self.assertRegex(
                typed("", "older"), "(?s)still answered.*The plugin is version 0.0.1"
            )

    def test_wrong_setting_names_its_key(self):
        for key, value in (
            ("timeout_seconds", "soon"),
            ("timeout_seconds", 0),
            ("binary", 7),
            ("bianry", "x"),
        ):
            self.configure(**{key: value})
            self.turn("s")
            self.assertRegex(typed("status"), f"settings.json: .*{key}")
        self.configure()
        (ROOT / "config.toml").write_text("[score]\ngreen = 'high'\n")
        self.addCleanup((ROOT / "config.toml").unlink)
        self.assertRegex(typed("status"), "config.toml:2: score.green")

    def test_notice_comes_before_the_transcript_leaves(self):
        requests = self.spy('{"text": "the notice", "plan": {"seconds": 1}}')
        printed = io.StringIO()
        with contextlib.redirect_stdout(printed):
            typed("deep", "s1")
        self.assertEqual(printed.getvalue(), "the notice\n")
        with mock.patch.object(
            plugin.host.Chat, "say", mock.AsyncMock(return_value=False)
        ):
            self.assertIn("again to send", typed("deep", "s2"))
            self.assertIn("again to send", typed("deep", "s3"))
            typed("deep", "s2")
        sent = [r["session_id"] for r in requests() if r["action"] == "deep"]
        self.assertEqual(sent, ["s1", "s2"])

    def test_credentials_are_not_looked_up_without_consent(self):
        with mock.patch.object(plugin.host.Chat, "credentials") as credentials:
            self.assertIn("hermes.credentials", typed("deep", "s"))
        credentials.assert_not_called()

    def test_model_reaches_only_its_own_actions(self):
        requests = self.spy()
        for name in loaded.tools_registered:
            tool(
                name, "s", action="deep", verb="yes", credentials={}, home="/elsewhere"
            )
        self.assertCountEqual(
            [r["action"] for r in requests()], ["check", "problems", "status", "git"]
        )
        self.assertEqual({r["home"] for r in requests()}, {str(HOME)})

    def test_problems_tool(self):
        self.assertIn("No problem", tool("vitals_problems", project="absent")["report"])

    def test_git_tool_leaves_strict_hooks_alone(self):
        repository = HOME / "repository"
        subprocess.run(["git", "init", "--quiet", repository], check=True)
        hook = repository / ".git" / "hooks" / "pre-commit"

        def git(action):
            return str(
                tool("vitals_git_hooks", action=action, repository=str(repository))
            )

        self.assertIn("not installed", git("status"))
        git("install")
        self.assertIn("as advice", git("status"))
        git("uninstall")
        self.assertFalse(hook.exists())
        with contextlib.chdir(repository):
            vitals("install", "git", "--strict", "--yes")
        for action in ("install", "uninstall"):
            self.assertIn("only a person", git(action))
        self.assertIn("--strict", hook.read_text())

    def test_log_text_stays_in_its_code_block(self):
        chat = plugin.host.Chat(None)
        chat._message = object()
        text = chat.present("```\nMEDIA:/tmp/file.png")
        self.assertEqual((text.count("```"), text.count("MEDIA:")), (2, 0))


if __name__ == "__main__":
    unittest.main()
