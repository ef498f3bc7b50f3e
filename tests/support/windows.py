"""The tests that are skipped on Windows, by file and name, each with its reason."""

import ctypes
import sys

_SIGINT = "it sends SIGINT to another process, which only POSIX can"
_DASK = "Dask's cluster hangs under wine"

POSIX_ONLY = {
    "cli/test_play.py::test_the_command_ends_cleanly_on_ctrl_c": _SIGINT,
    "run/test_long_runs.py::test_ctrl_c_and_kill_then_resume_give_the_unbroken_result": _SIGINT,
    "run/test_long_runs.py::test_ctrl_c_ends_a_loop_that_never_returns": _SIGINT,
    "run/test_long_runs.py::test_a_closed_output_is_no_error": "it closes a descriptor between fork and exec",
}
NOT_UNDER_WINE = {
    "engine/test_cluster.py::test_a_users_game_travels_and_workers_that_freeze_join_or_die_change_nothing": _DASK,
    "engine/test_cluster.py::test_a_study_that_has_lost_its_workers_says_that_it_waits": _DASK,
    "engine/test_cluster.py::test_a_scheduler_with_another_dask_is_refused": _DASK,
    "engine/test_cluster.py::test_a_local_cluster_serves_any_study": _DASK,
    "engine/test_cluster.py::test_a_scheduler_with_no_workers": _DASK,
    "kit/test_state.py::test_mypy_finds_the_wrong_lines_and_no_others": "mypy's parser needs a DLL that wine 8 lacks",
    "studies/test_per_game.py::test_the_file_is_the_same_from_a_cluster": _DASK,
}


def skipped_here():
    if sys.platform != "win32":
        return {}
    return POSIX_ONLY | (NOT_UNDER_WINE if hasattr(ctypes.CDLL("ntdll"), "wine_get_version") else {})
